import { parseDuration } from '../../shared/duration.ts';
import { exitCodeFor } from './exit-codes.ts';
import { printJson } from './output.ts';
import { type OutputFlags, probeAndPrint } from './run-and-print.ts';
import { type TargetFlags, targetFromFlags } from './target-flags.ts';
import { parseToolArguments } from './tool-arguments.ts';

interface ProbeFlags extends TargetFlags, OutputFlags {
  tool: string;
  args: string;
  concurrent: number;
  hangThreshold: string;
  gracePeriod: string;
}

export async function runDeadlockProbe(flags: ProbeFlags, signal: AbortSignal): Promise<number> {
  const request = {
    target: await targetFromFlags(flags),
    tool: flags.tool,
    args: await parseToolArguments(flags.args),
    concurrent: flags.concurrent,
    hangThresholdMs: parseDuration(flags.hangThreshold, '--hang-threshold'),
    gracePeriodMs: parseDuration(flags.gracePeriod, '--grace-period'),
  };
  const result = await probeAndPrint(request, flags, signal);
  if (flags.json) printJson(result);
  return exitCodeFor(result);
}
