import { countOf } from '../../shared/wording.ts';
import { oneLine } from '../report/printable.ts';
import { ConfigError, type Diagnostic, diagnosticLine } from '../workbench/load-config.ts';
import { printError, printJson } from './output.ts';

/** Reads a config file and prints its problems. Nothing if it cannot be used. */
export async function readAndWarn<Config extends { warnings: Diagnostic[] }>(
  read: (file: string) => Promise<Config>,
  file: string,
  json = false,
): Promise<Config | undefined> {
  const config = await read(file).catch((error: unknown) => printRefusal(error, file, json));
  printDiagnostics(config?.warnings ?? []);
  return config;
}

function printRefusal(error: unknown, file: string, json: boolean): undefined {
  if (!(error instanceof ConfigError)) throw error;
  const { code, message, hint, diagnostics } = error;
  if (json) printJson({ passed: false, error: { code, message, hint }, problems: diagnostics });
  printDiagnostics(diagnostics);
  const count = diagnostics.filter(({ severity }) => severity === 'error').length;
  printError({ code, message: `${file} has ${countOf(count, 'problem')}.`, hint });
}

/** Each line starts with `file:line`, which terminals and editors make a link. */
function printDiagnostics(diagnostics: readonly Diagnostic[]): void {
  for (const diagnostic of diagnostics) process.stderr.write(`${oneLine(diagnosticLine(diagnostic))}\n`);
}
