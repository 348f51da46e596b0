import type { Totals } from '../../../shared/metrics.ts';
import type { RunResult } from '../../../shared/run-result.ts';

const GRADES = [
  { grade: 'A', p99Ms: 50, errorRate: 0.001, calls: 100 },
  { grade: 'B', p99Ms: 100, errorRate: 0.01, calls: 50 },
  { grade: 'C', p99Ms: 250, errorRate: 0.05, calls: 20 },
  { grade: 'D', p99Ms: 500, errorRate: 0.1, calls: 5 },
] as const;

/** The best grade whose three limits all hold. A deadlock is an F, and calls that we cut short do not count. */
export function gradeOf(totals: Totals, cutShort = 0): NonNullable<RunResult['grade']> {
  const total = totals.throughput.total_requests - cutShort;
  const errors = totals.errors.total - cutShort;
  const best = GRADES.find(
    ({ p99Ms, errorRate, calls }) =>
      totals.latency_ms.p99 <= p99Ms && errors <= errorRate * total && total >= calls,
  );
  return (totals.deadlock_count === 0 && best?.grade) || 'F';
}
