import { oneLine } from '../report/printable.ts';
import { amendFor, explainConfig, readConfig } from '../workbench/load-config.ts';
import { readAndWarn } from './config-file.ts';
import { Dashboard } from './dashboard.ts';
import { EXIT, exitCodeFor } from './exit-codes.ts';
import { printJson } from './output.ts';
import { type OutputFlags, runAndPrint } from './run-and-print.ts';

interface RunFlags extends OutputFlags {
  teeStderr?: boolean;
  trace?: string;
  explain?: boolean;
}

export async function runConfigFile(file: string, flags: RunFlags, signal: AbortSignal): Promise<number> {
  const { json, teeStderr } = flags;
  const config = await readAndWarn(readConfig, file, json);
  if (!config) return EXIT.couldNotRun;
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
    traceFile: flags.trace,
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
