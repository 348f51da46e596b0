import { countOf } from '../../shared/wording.ts';
import { oneLine } from '../report/printable.ts';
import { ConfigError, type Diagnostic, diagnosticLine, readConfig } from '../workbench/load-config.ts';
import { EXIT, exitCodeFor } from './exit-codes.ts';
import { printError, printJson } from './output.ts';
import { type OutputFlags, runAndPrint } from './run-and-print.ts';

interface RunFlags extends OutputFlags {
  config: string;
  teeStderr?: boolean;
}

export async function runConfigFile(flags: RunFlags, signal: AbortSignal): Promise<number> {
  const { json, teeStderr } = flags;
  const config = await readConfig(flags.config).catch((error: unknown) => printRefusal(error, flags));
  if (!config) return EXIT.couldNotRun;
  const { request, output, warnings } = config;
  printDiagnostics(warnings);

  const result = await runAndPrint((workbench, options) => workbench.run(request, options), {
    signal,
    json,
    teeStderr,
    captureStderr: flags.captureStderr || teeStderr,
    outputDir: flags.outputDir ?? output.report_dir,
    formats: output.formats,
    amend: output.history && (await import('../workbench/history.ts')).historyGate(output.history),
  });
  if (json) printJson(result);
  return exitCodeFor(result);
}

function printRefusal(error: unknown, { config, json }: RunFlags): undefined {
  if (!(error instanceof ConfigError)) throw error;
  const { code, message, hint, diagnostics } = error;
  if (json) printJson({ passed: false, error: { code, message, hint }, problems: diagnostics });
  printDiagnostics(diagnostics);
  const count = diagnostics.filter(({ severity }) => severity === 'error').length;
  printError({ code, message: `${config} has ${countOf(count, 'problem')}.`, hint });
}

/** Each line starts with `file:line`, which terminals and editors make a link. */
function printDiagnostics(diagnostics: readonly Diagnostic[]): void {
  for (const diagnostic of diagnostics) process.stderr.write(`${oneLine(diagnosticLine(diagnostic))}\n`);
}
