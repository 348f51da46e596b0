import { join } from 'node:path';
import type { ProbeRequestInput } from '../../shared/jobs.ts';
import type { RunResult } from '../../shared/run-result.ts';
import { renderTerminal } from '../report/terminal.ts';
import { displayPath } from '../report/terminal-style.ts';
import { Workbench } from '../workbench/workbench.ts';
import { printError, printUnsaved, screenOf } from './output.ts';
import { ProgressLine } from './progress.ts';

export interface OutputFlags {
  outputDir?: string;
  captureStderr?: boolean;
  json?: boolean;
}

/** Runs a probe with progress and prints it for people. With `--json`, stdout is left to the caller. */
export async function probeAndPrint(
  request: ProbeRequestInput,
  { outputDir, captureStderr, json }: OutputFlags,
  signal: AbortSignal,
): Promise<RunResult> {
  const workbench = new Workbench();
  const progress = new ProgressLine();
  const result = await workbench
    .probe(request, {
      signal,
      outputDir,
      captureStderr,
      onFrame: (frame) => progress.show(frame),
      onUnsaved: printUnsaved,
    })
    .finally(() => {
      progress.clear();
      return workbench.close();
    });
  if (result.error) {
    printError(result.error);
  } else if (!json) {
    process.stdout.write(renderTerminal(result, screenOf(process.stdout)));
    if (outputDir)
      process.stdout.write(`Report: ${displayPath(join(outputDir, result.run_id, 'report.md'))}\n`);
  }
  return result;
}
