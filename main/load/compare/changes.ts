import {
  METRIC_NAMES,
  type MetricChange,
  type MetricName,
  type RegressionLimits,
} from '../../../shared/comparison.ts';
import { round } from '../engine/tally.ts';
import { flawOf, type SavedRun } from './saved-run.ts';

/** Enough to keep any real change, and few enough that 1.0 to 1.1 is a rise of exactly 10%. */
const DIGITS = 9;

/** A metric that was not measured is absent. */
export type Measures = Partial<Record<MetricName, number>>;

interface Rule {
  /** A change up to this size, either way, is neutral. */
  tolerance: number;
  unit: '%' | ' pp' | '';
  gates?: boolean;
  higherIsBetter?: boolean;
}

export function measuresOf(run: SavedRun): Measures {
  const { latency_ms, throughput, errors } = run;
  const latencies = {
    latency_p99_ms: latency_ms.p99,
    latency_p95_ms: latency_ms.p95,
    latency_p50_ms: latency_ms.p50,
  };
  return {
    ...(flawOf(run) ? {} : latencies),
    requests_per_sec: throughput.requests_per_sec,
    ...(throughput.total_requests > 0 && {
      error_rate_pct: (100 * errors.total) / throughput.total_requests,
    }),
    deadlock_count: run.deadlock_count,
    hang_count: run.hang_count,
  };
}

/** A gate with nothing to measure has regressed, and a run without a latency has improved in nothing. */
export function changesBetween(
  baseline: Measures,
  current: Measures,
  limits: RegressionLimits,
): MetricChange[] {
  const rules = rulesFor(limits);
  return METRIC_NAMES.map((metric) => {
    const change = changeOf(metric, baseline[metric], current[metric], rules[metric]);
    const flattered = change.direction === 'improved' && current.latency_p99_ms === undefined;
    return flattered ? { ...change, direction: 'neutral' } : change;
  });
}

export function isRegression({ limit, direction }: MetricChange): boolean {
  return limit !== undefined && direction === 'regressed';
}

export function describeRegression({ metric, baseline, current, limit }: MetricChange): string {
  return `${metric} went from ${baseline} to ${current}, past its limit of ${limit}`;
}

function rulesFor(limits: RegressionLimits): Record<MetricName, Rule> {
  const { maxRpsDropPct } = limits;
  return {
    latency_p99_ms: { tolerance: limits.maxP99RegressionPct, unit: '%', gates: true },
    latency_p95_ms: { tolerance: 0, unit: '%' },
    latency_p50_ms: { tolerance: 0, unit: '%' },
    requests_per_sec: {
      tolerance: maxRpsDropPct ?? 0.1,
      unit: '%',
      gates: maxRpsDropPct !== undefined,
      higherIsBetter: true,
    },
    error_rate_pct: { tolerance: limits.maxErrorRateRegressionPp, unit: ' pp', gates: true },
    deadlock_count: { tolerance: 0, unit: '', gates: !limits.allowDeadlockIncrease },
    hang_count: { tolerance: 0, unit: '' },
  };
}

function changeOf(
  metric: MetricName,
  baseline: number | undefined,
  current: number | undefined,
  { tolerance, unit, gates, higherIsBetter }: Rule,
): MetricChange {
  const change = baseline === undefined || current === undefined ? 0 : current - baseline;
  const percent = baseline && current !== undefined ? round((100 * change) / baseline, DIGITS) : undefined;
  const worsening = (unit === '%' ? (percent ?? 0) : round(change, DIGITS)) * (higherIsBetter ? -1 : 1);
  const allowed = metric === 'deadlock_count' && !gates;
  const regressed = current === undefined ? gates : worsening > tolerance && !allowed;
  return {
    metric,
    baseline: show(metric, baseline),
    current: show(metric, current),
    change: round(change, DIGITS),
    direction: regressed ? 'regressed' : worsening < -tolerance ? 'improved' : 'neutral',
    change_pct: percent,
    limit: gates ? `${higherIsBetter ? '-' : '+'}${tolerance}${unit}` : undefined,
  };
}

/** Two decimals, and more where a small value would lose its change or read as 0. */
function show(metric: MetricName, value: number | undefined): string {
  if (value === undefined) return 'not measured';
  if (metric.endsWith('_count')) return String(value);
  return value.toLocaleString('en-US', {
    useGrouping: false,
    minimumFractionDigits: 2,
    maximumFractionDigits: value > 0 && value < 1 ? Math.min(DIGITS, 2 - Math.floor(Math.log10(value))) : 2,
  });
}
