import type { ErrorReport } from '../../shared/error-report.ts';
import { INTERRUPTED } from '../../shared/errors.ts';
import type { RunResult } from '../../shared/run-result.ts';
import type { StoredRun } from '../../shared/runs.ts';
import { noCalls } from '../load/engine/no-calls.ts';
import { emptyResult } from '../load/verdict/empty-result.ts';

/** The result of a run whose process died, from the frames that it had saved. */
export function unfinishedResult(
  { id, started_at, scenario, request, frames }: Omit<StoredRun, 'status'>,
  error: ErrorReport = INTERRUPTED,
): RunResult {
  const last = frames.at(-1);
  const { in_flight, ...totals } = structuredClone(last?.totals) ?? { ...noCalls(), in_flight: 0 };
  totals.throughput.total_requests += in_flight;
  totals.errors.total += in_flight;
  totals.errors.by_category.Cancelled += in_flight;
  const [command = '', ...args] = request.target.command ?? [request.target.url ?? ''];
  return {
    ...emptyResult({ id, startedAt: started_at }, last?.at_ms ?? 0),
    ...totals,
    summary: error.message,
    scenario: { name: scenario },
    server: { command, args },
    series: frames.flatMap(({ point }) => point ?? []),
    error,
  };
}
