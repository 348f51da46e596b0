import { countOf } from '../../shared/wording.ts';
import { oneLine } from '../report/printable.ts';
import {
  amendFor,
  ConfigError,
  type Diagnostic,
  diagnosticLine,
  explainConfig,
  readConfig,
} from '../workbench/load-config.ts';
import { Dashboard } from './dashboard.ts';
import { EXIT, exitCodeFor } from './exit-codes.ts';
import { printError, printJson } from './output.ts';
import { type OutputFlags, runAndPrint } from './run-and-print.ts';

interface RunFlags extends OutputFlags {
  teeStderr?: boolean;
  explain?: boolean;
}

export async function runConfigFile(file: string, flags: RunFlags, signal: AbortSignal): Promise<number> {
  const { json, teeStderr } = flags;
  const config = await readConfig(file).catch((error: unknown) => printRefusal(error, file, json));
  if (!config) return EXIT.couldNotRun;
  printDiagnostics(config.warnings);
  const output = { ...config.output, report_dir: flags.outputDir ?? config.output.report_dir };
  if (flags.explain) {
    printPlan(explainConfig({ ...config, output }), file, json);
    return EXIT.passed;
  }

  const followed = process.stderr.isTTY || !json;
  const result = await runAndPrint((workbench, options) => workbench.run(config.request, options), {
    signal,
    json,
    teeStderr,
    captureStderr: flags.captureStderr || teeStderr,
    outputDir: output.report_dir,
    formats: output.formats,
    amend: amendFor(config),
    progress: followed ? new Dashboard(process.stderr) : undefined,
  });
  if (json) printJson(result);
  return exitCodeFor(result);
}

function printPlan(would: string[], file: string, json = false): void {
  const lines = [`${file} is valid. A run would:`, ...would.map((step) => `- ${step}`)];
  if (json) printJson({ would });
  else process.stdout.write(`${lines.map(oneLine).join('\n')}\n`);
}

function printRefusal(error: unknown, file: string, json = false): undefined {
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
