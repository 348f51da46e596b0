import type { Chart, ChartGroup, Limit, Value } from './charts.ts';
import { durationMs } from './duration.ts';
import { PERCENTILES, type Percentile } from './measures.ts';
import type { PhaseSummary, SeriesPoint } from './metrics.ts';
import type { ThresholdsInput } from './thresholds.ts';
import { formatMs, formatShare } from './wording.ts';

const CHARTED_PERCENTILES = ['p50', 'p95', 'p99'] as const;

/** A `RunResult` is one, and so is what is known of a run under way. */
export interface ChartedRun {
  series: SeriesPoint[];
  phases: Pick<PhaseSummary, 'name' | 'start_secs' | 'duration_secs'>[];
  thresholds: { metric: string; expected: string; met?: boolean }[];
}

type Measure = (point: SeriesPoint) => number | undefined;

/** The phases and thresholds are those of `run`. */
export function chartsOverTime(run: ChartedRun, baseline?: ChartedRun): ChartGroup {
  const points = [...run.series, ...(baseline?.series ?? [])];
  const x = [...new Set(points.map(({ at_secs }) => at_secs))].sort((a, b) => a - b);
  const own = alignedTo(x, run.series);
  const other = baseline && alignedTo(x, baseline.series);
  const line = (label: string, color: string, of: Measure): Chart['lines'][number] => {
    const read = (point: SeriesPoint | undefined): Value => point && (of(point) ?? null);
    return { label, color, values: own.map(read), before: other?.map(read) };
  };
  const single = (title: string, unit: string, color: string, of: Measure): Chart => ({
    title,
    unit,
    height: 84,
    lines: [line('', color, of)],
  });
  const descriptorsVary = new Set(points.flatMap(({ descriptors }) => descriptors ?? [])).size > 1;
  const charts: Chart[] = [
    { ...single('Successes a second', '', 'active', (point) => point.requests_per_sec), height: 130 },
    {
      title: 'Latency',
      unit: 'ms',
      height: 170,
      lines: CHARTED_PERCENTILES.map((key) =>
        line(key, key, ({ latency_ms }) => (latency_ms.count > 0 ? latency_ms[key] : undefined)),
      ),
      limits: CHARTED_PERCENTILES.flatMap((key) => latencyLimits(run, key)),
    },
    {
      ...single('Error rate', '%', 'bad', errorPct),
      limits: limits(run, 'error_rate', '', Number.parseFloat),
    },
    single('In flight', '', 'active', (point) => point.in_flight),
    single('Memory', 'MB', 'resource', (point) => point.rss_mb),
    single('CPU', '%', 'resource', (point) => point.cpu_pct),
    ...(descriptorsVary ? [single('Descriptors', '', 'resource', (point) => point.descriptors)] : []),
  ];
  return {
    title: 'Over time',
    axis: 'seconds',
    x,
    phases: run.phases.map(({ name, start_secs, duration_secs }) => ({
      name,
      from: start_secs,
      to: start_secs + duration_secs,
    })),
    charts: charts.filter(({ lines }) =>
      lines.some(({ values, before = [] }) => [...values, ...before].some(Number.isFinite)),
    ),
  };
}

/** The thresholds that a chart shows, as a config gives them and before a run has judged them. */
export function unjudged({ error_rate, ...others }: ThresholdsInput = {}): ChartedRun['thresholds'] {
  const latencies = CHARTED_PERCENTILES.flatMap((key) => {
    const ms = durationMs(others[`${key}_latency`] ?? '');
    return ms ? { metric: `${key}_latency`, expected: `<= ${formatMs(ms)}` } : [];
  });
  if (error_rate === undefined) return latencies;
  return [...latencies, { metric: 'error_rate', expected: `<= ${formatShare(error_rate)}` }];
}

export function latencyLimits(run: ChartedRun, key: Percentile): Limit[] {
  return limits(run, `${key}_latency`, `${PERCENTILES[key]} `, durationMs);
}

function alignedTo(x: number[], series: SeriesPoint[]): (SeriesPoint | undefined)[] {
  const byTime = new Map(series.map((point) => [point.at_secs, point]));
  return x.map((seconds) => byTime.get(seconds));
}

function errorPct({ total_requests: total, successful_requests }: SeriesPoint): number | undefined {
  return total > 0 ? (100 * (total - successful_requests)) / total : undefined;
}

/** A limit for one tool says nothing about a line that has them all, so only those of the whole run are drawn. */
function limits(
  { thresholds }: ChartedRun,
  wanted: string,
  prefix: string,
  parse: (amount: string) => number | undefined,
): Limit[] {
  return thresholds.flatMap(({ metric, expected, met }) => {
    const amount = metric === wanted && /^<= ((?:[\d.]+[a-z%]+ ?)+)$/.exec(expected)?.[1];
    const value = amount ? parse(amount) : undefined;
    return value === undefined ? [] : { label: `${prefix}limit ${amount}`, value, met };
  });
}
