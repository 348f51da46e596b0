import { PROBE_DEFAULTS } from './defaults.ts';
import type { RunResult } from './run-result.ts';
import type { RunStatus } from './runs.ts';

export const REGRESSION_DEFAULTS = { maxP99RegressionPct: 10, maxErrorRateRegressionPp: 0.5 } as const;

export const METRIC_NAMES = [
  'latency_p99_ms',
  'latency_p95_ms',
  'latency_p50_ms',
  'requests_per_sec',
  'error_rate_pct',
  'deadlock_count',
  'hang_count',
] as const;

export type MetricName = (typeof METRIC_NAMES)[number];

export interface RegressionLimits {
  maxP99RegressionPct: number;
  maxErrorRateRegressionPp: number;
  allowDeadlockIncrease: boolean;
  /** Without it, the rate does not gate. */
  maxRpsDropPct?: number;
}

export interface MetricChange {
  metric: MetricName;
  /** A number as text, or `not measured`. */
  baseline: string;
  current: string;
  /** Current less baseline, in the metric's unit. 0 where either was not measured. */
  change: number;
  direction: 'regressed' | 'improved' | 'neutral';
  /** The change as a percentage of a baseline above 0. */
  change_pct?: number;
  /** The worst change that passes, such as `+10%`. Only a metric that gates has one. */
  limit?: string;
  /** Whether chance could explain the change. Absent where there is none, or the runs hold too little to tell. */
  within_noise?: boolean;
}

/** What `compare --json` prints: mcp-loadtest's fields and, from `schema_version` on, our own. */
export interface Comparison {
  baseline_run_id: string;
  current_run_id: string;
  scenario: string;
  has_regression: boolean;
  metrics: MetricChange[];
  regressions: MetricChange[];
  schema_version: 1;
  summary: string;
  comparable: boolean;
  differences: SetupDifference[];
  notes: string[];
}

export interface SetupDifference {
  setting: string;
  baseline: string;
  current: string;
}

/** mcp-loadtest's `cross` has one session a server with one call in flight. */
export const CROSS_CONCURRENT = { sustained: 1, deadlock_probe: PROBE_DEFAULTS.concurrent } as const;

export type CrossScenario = keyof typeof CROSS_CONCURRENT;

/** What `cross --json` prints. */
export interface CrossResult {
  schema_version: 1;
  passed: boolean;
  summary: string;
  scenario: { name: CrossScenario; tool: string; concurrent: number; duration_secs?: number };
  /** In the order given. One that was not reached before an interruption has no result. */
  servers: { server: string; status: RunStatus | 'skipped'; result?: RunResult }[];
}

export function crossStatusOf({ passed, servers }: CrossResult): 'passed' | 'failed' | 'interrupted' {
  if (servers.some(({ status }) => status === 'interrupted' || status === 'skipped')) return 'interrupted';
  return passed ? 'passed' : 'failed';
}

export function describeChange({ metric, change, change_pct }: MetricChange): string | undefined {
  if (change === 0) return undefined;
  const signed = (value: number): string =>
    value.toLocaleString('en-US', {
      signDisplay: 'always',
      maximumSignificantDigits: 2,
      maximumFractionDigits: 1,
      roundingPriority: 'morePrecision',
    });
  if (metric === 'error_rate_pct') return `${signed(change)} pp`;
  return metric.endsWith('_count') || change_pct === undefined ? signed(change) : `${signed(change_pct)}%`;
}
