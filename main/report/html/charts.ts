import { decodeFromCompressedBase64 } from 'hdr-histogram-js';
import type { ChartGroup } from '../../../shared/charts.ts';
import type { Percentile } from '../../../shared/measures.ts';
import { chartsOverTime, latencyLimits } from '../../../shared/run-charts.ts';
import type { RunResult } from '../../../shared/run-result.ts';

const NINES = { p50: Math.log10(2), p95: Math.log10(20), p99: 2, p999: 3 };
const STEPS_PER_NINE = 20;

export function chartsOf(result: RunResult): ChartGroup[] {
  return [...(result.series.length < 2 ? [] : [chartsOverTime(result)]), ...distribution(result)];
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
