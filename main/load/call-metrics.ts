import { type ErrorCategory, errorCategorySchema, type RunResult } from '../../shared/run-result.ts';
import type { CallRecord } from '../../shared/timeline.ts';

type CallMetrics = Pick<RunResult, 'latency_ms' | 'throughput' | 'errors' | 'deadlock_count' | 'hang_count'>;

export async function measureCalls(calls: readonly CallRecord[]): Promise<CallMetrics> {
  const count = (test: (call: CallRecord) => boolean): number => calls.filter(test).length;
  const successes = count(({ outcome }) => outcome === 'success');
  const firstStart = calls[0]?.start_ms ?? 0;
  const lastEnd = calls.reduce((last, { end_ms = 0 }) => Math.max(last, end_ms), 0);
  const byCategory = errorCategorySchema.options.map((name) => [
    name,
    count(({ category }) => category === name),
  ]);
  return {
    latency_ms: await latencyOf(calls.filter(({ outcome }) => outcome === 'success' || outcome === 'slow')),
    throughput: {
      total_requests: calls.length,
      successful_requests: successes,
      requests_per_sec: successes && Number(((1_000 * successes) / (lastEnd - firstStart)).toFixed(2)),
    },
    errors: {
      total: calls.length - successes,
      by_category: Object.fromEntries(byCategory) as Record<ErrorCategory, number>,
    },
    deadlock_count: count(({ outcome }) => outcome === 'deadlock'),
    hang_count: count(({ outcome }) => outcome === 'slow'),
  };
}

async function latencyOf(calls: readonly CallRecord[]): Promise<RunResult['latency_ms']> {
  if (calls.length === 0) return { p50: 0, p95: 0, p99: 0, p999: 0, min: 0, max: 0, mean: 0, count: 0 };
  const { build } = await import('hdr-histogram-js');
  const histogram = build({ numberOfSignificantValueDigits: 3 });
  for (const { start_ms, end_ms = start_ms } of calls) {
    histogram.recordValue(Math.max(1, Math.round((end_ms - start_ms) * 1_000)));
  }
  const ms = (microseconds: number): number => Math.round(Math.min(microseconds, histogram.maxValue)) / 1_000;
  return {
    p50: ms(histogram.getValueAtPercentile(50)),
    p95: ms(histogram.getValueAtPercentile(95)),
    p99: ms(histogram.getValueAtPercentile(99)),
    p999: ms(histogram.getValueAtPercentile(99.9)),
    min: ms(histogram.minNonZeroValue),
    max: ms(histogram.maxValue),
    mean: ms(histogram.mean),
    count: histogram.totalCount,
  };
}
