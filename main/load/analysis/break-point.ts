import type { PhaseSummary } from '../../../shared/metrics.ts';
import { formatMs, formatShare } from '../../../shared/wording.ts';
import type { Load } from '../engine/driver.ts';
import type { LoadRun } from '../engine/load-run.ts';

interface Budget {
  p99Ms: number | undefined;
  errorRate: number | undefined;
  serverFailed: boolean;
}

/** How a step is over its budget, or nothing if it is within it. */
export function reasonToBreak(step: PhaseSummary, budget: Budget): string | undefined {
  const { latency_ms: latency, total_requests: total, successful_requests: successes } = step;
  if (budget.serverFailed) return 'the server died or stopped answering';
  if (latency.count === 0) return 'no call succeeded';
  const errorRate = (total - successes) / total;
  if (budget.errorRate !== undefined && errorRate > budget.errorRate) {
    return `its error rate of ${formatShare(errorRate)} is over ${formatShare(budget.errorRate)}`;
  }
  if (budget.p99Ms !== undefined && latency.p99 > budget.p99Ms) {
    return `its p99 of ${formatMs(latency.p99)} is over ${formatMs(budget.p99Ms)}`;
  }
  return undefined;
}

export function lostCalls({ recorder: { errors } }: LoadRun): boolean {
  return errors.Timeout + errors.Crash + errors.Disconnected > 0;
}

/** A load as JSON. */
export function levelOf({ concurrent, rate }: Load): Record<string, number> {
  return rate === undefined ? { concurrent } : { rate };
}
