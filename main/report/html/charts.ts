import { decodeFromCompressedBase64 } from 'hdr-histogram-js';
import { durationMs } from '../../../shared/duration.ts';
import { PERCENTILES, type Percentile } from '../../../shared/measures.ts';
import type { SeriesPoint } from '../../../shared/metrics.ts';
import type { RunResult } from '../../../shared/run-result.ts';

const CHARTED_PERCENTILES = ['p50', 'p95', 'p99'] as const;
const NINES = { p50: Math.log10(2), p95: Math.log10(20), p99: 2, p999: 3 };
const STEPS_PER_NINE = 20;

/** `null` is a gap: nothing was measured there. */
type Value = number | null;

interface Limit {
  label: string;
  value: number;
  met: boolean;
  /** The one place on the x axis where it holds. */
  at?: number;
}

interface Chart {
  title: string;
  unit: string;
  height: number;
  lines: { label: string; color: string; values: Value[] }[];
  limits?: Limit[];
}

/** Charts that share their x axis and their cursor. This is what `resources/report/charts.js` draws. */
export interface ChartGroup {
  title: string;
  /** On the axis of `nines`, 1 is the 90th percentile and 2 the 99th. */
  axis: 'seconds' | 'nines';
  x: number[];
  phases: { name: string; from: number; to: number }[];
  charts: Chart[];
}

export function chartsOf(result: RunResult): ChartGroup[] {
  return [...overTime(result), ...distribution(result)];
}

function overTime(result: RunResult): ChartGroup[] {
  const { series, phases } = result;
  if (series.length < 2) return [];
  const single = (
    title: string,
    unit: string,
    color: string,
    of: (point: SeriesPoint) => number | undefined,
  ): Chart => ({
    title,
    unit,
    height: 84,
    lines: [{ label: '', color, values: series.map((point) => of(point) ?? null) }],
  });
  const errorPct = ({ total_requests: total, successful_requests }: SeriesPoint): number | undefined =>
    total > 0 ? (100 * (total - successful_requests)) / total : undefined;
  const descriptorsVary = new Set(series.flatMap(({ descriptors }) => descriptors ?? [])).size > 1;
  const charts: Chart[] = [
    { ...single('Successes a second', '', 'active', (point) => point.requests_per_sec), height: 130 },
    {
      title: 'Latency',
      unit: 'ms',
      height: 170,
      lines: CHARTED_PERCENTILES.map((key) => ({
        label: key,
        color: key,
        values: series.map(({ latency_ms }) => (latency_ms.count > 0 ? latency_ms[key] : null)),
      })),
      limits: CHARTED_PERCENTILES.flatMap((key) => latencyLimits(result, key)),
    },
    {
      ...single('Error rate', '%', 'bad', errorPct),
      limits: limits(result, 'error_rate', '', Number.parseFloat),
    },
    single('In flight', '', 'active', (point) => point.in_flight),
    single('Memory', 'MB', 'resource', (point) => point.rss_mb),
    single('CPU', '%', 'resource', (point) => point.cpu_pct),
    ...(descriptorsVary ? [single('Descriptors', '', 'resource', (point) => point.descriptors)] : []),
  ];
  return [
    {
      title: 'Over time',
      axis: 'seconds',
      x: series.map(({ at_secs }) => at_secs),
      phases: phases.map(({ name, start_secs, duration_secs }) => ({
        name,
        from: start_secs,
        to: start_secs + duration_secs,
      })),
      charts: charts.filter(({ lines }) =>
        lines.some(({ values }) => values.some((value) => value !== null)),
      ),
    },
  ];
}

/** As far into the tail as there are samples to speak for it. */
function distribution(result: RunResult): ChartGroup[] {
  const { latency_histogram, latency_ms: latency } = result;
  if (!latency_histogram || latency.count < 10) return [];
  const histogram = decodeFromCompressedBase64(latency_histogram, 64);
  const steps = Math.ceil(Math.log10(latency.count) * STEPS_PER_NINE);
  const x = Array.from({ length: steps + 1 }, (_, step) => step / STEPS_PER_NINE);
  const values = x.map((nines) =>
    Math.min(histogram.getValueAtPercentile(100 - 100 / 10 ** nines) / 1_000, latency.max),
  );
  const chart = {
    title: 'Latency at each percentile',
    unit: 'ms',
    height: 190,
    lines: [{ label: '', color: 'p99', values }],
    limits: Object.entries(NINES).flatMap(([key, at]) =>
      latencyLimits(result, key as Percentile).map((limit) => ({ ...limit, at })),
    ),
  };
  return [{ title: 'Latency distribution', axis: 'nines', x, phases: [], charts: [chart] }];
}

function latencyLimits(result: RunResult, key: Percentile): Limit[] {
  return limits(result, `${key}_latency`, `${PERCENTILES[key]} `, durationMs);
}

/** A limit for one tool says nothing about a line that has them all, so only those of the whole run are drawn. */
function limits(
  { thresholds }: RunResult,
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
