import type { ErrorReport } from '../../shared/error-report.ts';
import { INTERRUPTED } from '../../shared/errors.ts';
import type { RunResult } from '../../shared/run-result.ts';
import type { StoredRun } from '../../shared/runs.ts';
import type { CallRecord } from '../../shared/timeline.ts';
import { probeResult } from '../load/probe-result.ts';

/** The result of a run whose process died, from the frames that it had saved. */
export function unfinishedResult(
  { id, started_at, request, frames }: Pick<StoredRun, 'id' | 'started_at' | 'request' | 'frames'>,
  error: ErrorReport = INTERRUPTED,
): Promise<RunResult> {
  const latest = new Map(frames.flatMap(({ calls }) => calls).map((call) => [call.index, call]));
  const lastMs = frames.at(-1)?.at_ms ?? 0;
  const calls = [...latest.values()].map(
    (call): CallRecord =>
      call.outcome === 'pending'
        ? { ...call, outcome: 'cancelled', category: 'Cancelled', end_ms: lastMs }
        : call,
  );
  const [command = '', ...args] = request.target.command ?? [request.target.url ?? ''];
  const run = { id, startedAt: started_at };
  return probeResult({
    run,
    durationMs: lastMs,
    request,
    server: { command, args },
    calls,
    findings: [],
    error,
  });
}
