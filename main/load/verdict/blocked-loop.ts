import type { Finding } from '../../../shared/findings.ts';
import { formatMs } from '../../../shared/wording.ts';
import { BUSY_CPU_PCT } from '../../diagnose/resource-monitor.ts';
import type { Link } from '../engine/link.ts';
import type { LoadRun } from '../engine/load-run.ts';

/** A server that left a liveness request waiting while it was idle, and then recovered. */
export function blockedLoopFindings(
  run: LoadRun,
  { liveness, server, stuck }: Link,
  tool: string,
): Finding[] {
  const { from, to } = liveness.longestSilence;
  const cpuPct = server.process?.resources.cpuPct(from, to) ?? BUSY_CPU_PCT;
  if (stuck.length > 0 || to - from < run.recorder.patience.hangThresholdMs / 2 || cpuPct >= BUSY_CPU_PCT)
    return [];
  return [
    {
      kind: 'event-loop-blocked',
      severity: 'warning',
      tool: run.redactor.name(tool),
      summary: `The server answered nothing for ${formatMs(to - from)} and then recovered, so it runs one call at a time.`,
      hint: 'A blocking call holds the event loop. Use its async form or a thread. A shorter --hang-threshold with --grace-period 0s shows the line.',
      evidence: { observations: [`The server's processes used ${Math.round(cpuPct)}% of a core meanwhile.`] },
    },
  ];
}
