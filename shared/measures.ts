import type { Latency, ProcessSummary, Totals } from './metrics.ts';
import type { RunResult } from './run-result.ts';
import { countOf, formatMs, formatRate, formatShare } from './wording.ts';

/** A run's numbers in words, for every report, the dashboard and the window. */

const NO_VALUE = '–';

export interface Fact {
  label: string;
  value: string;
  tone?: 'good' | 'bad';
  /** Something to copy, such as a command. */
  code?: boolean;
}

export const PERCENTILES = { p50: 'p50', p95: 'p95', p99: 'p99', p999: 'p99.9', max: 'max' } as const;
export type Percentile = keyof typeof PERCENTILES;

export function formatCount(count: number): string {
  return count.toLocaleString('en-US');
}

/** In whole seconds, so that a live figure changes calmly. */
export function formatElapsed(ms: number): string {
  return ms < 1_000 ? '0s' : formatMs(ms - (ms % 1_000));
}

/** With no samples every percentile is stored as 0, which must not be read as a time. */
export function formatLatency(latency: Latency, percentile: Percentile): string {
  return latency.count > 0 ? formatMs(latency[percentile]) : NO_VALUE;
}

export function formatErrorRate(failed: number, total: number): string {
  return total > 0 ? formatShare(failed / total) : NO_VALUE;
}

export function describeLatency(
  latency: Latency,
  percentiles = Object.keys(PERCENTILES) as Percentile[],
): string {
  if (latency.count === 0) return 'no samples';
  return percentiles.map((key) => `${PERCENTILES[key]} ${formatLatency(latency, key)}`).join(', ');
}

/** Such as `3 (0.1%): 2 ServerError, 1 Timeout`. */
export function describeErrors({ errors, throughput }: Totals): string {
  if (errors.total === 0) return 'none';
  const classes = Object.entries(errors.by_category)
    .filter(([, count]) => count > 0)
    .sort(([, a], [, b]) => b - a)
    .map(([category, count]) => `${formatCount(count)} ${category}`);
  const rate = formatErrorRate(errors.total, throughput.total_requests);
  return `${formatCount(errors.total)} (${rate}): ${classes.join(', ')}`;
}

export function describeOutcomes({ throughput, hang_count, deadlock_count, errors }: Totals): string {
  const { Cancelled: stopped, Crash: lost } = errors.by_category;
  return [
    `${formatCount(throughput.successful_requests)} succeeded`,
    `${formatCount(hang_count)} slow`,
    `${formatCount(deadlock_count - lost)} deadlocked`,
    ...(lost > 0 ? [`${formatCount(lost)} lost in a crash`] : []),
    `${formatCount(errors.total - hang_count - deadlock_count - stopped)} failed`,
    ...(stopped > 0 ? [`${formatCount(stopped)} stopped`] : []),
  ].join(', ');
}

export function describeLevel({ concurrent, rate }: { concurrent?: number; rate?: number }): string {
  if (rate !== undefined) return `${formatRate(rate)} a second`;
  return concurrent === undefined ? '' : `${formatCount(concurrent)} in flight`;
}

/** The few numbers that are shown large. */
export function keyFigures({ throughput, latency_ms, errors }: Totals, grade?: RunResult['grade']): Fact[] {
  return [
    ...(grade ? [{ label: 'Grade', value: grade }] : []),
    { label: 'Calls', value: formatCount(throughput.total_requests) },
    { label: 'Successes a second', value: formatRate(throughput.requests_per_sec) },
    ...(['p50', 'p95', 'p99'] as const).map((key) => ({ label: key, value: formatLatency(latency_ms, key) })),
    { label: 'Error rate', value: formatErrorRate(errors.total, throughput.total_requests) },
  ];
}

/** A line for each thing that the run measured. At most `toolsNamed` of the tools that it left out are named. */
export function measuredFacts(result: RunResult, toolsNamed = 50): Fact[] {
  const load = { label: 'Scenario', value: describeScenario(result.scenario) };
  // A check provokes errors on several processes at once, so its totals describe no use of the server.
  if (result.throughput.total_requests === 0 || result.check) return [load];
  const facts: Fact[] = [
    load,
    { label: 'Grade', value: result.grade ?? '' },
    { label: 'Calls', value: describeOutcomes(result) },
    { label: 'Rate', value: `${formatRate(result.throughput.requests_per_sec)} successes a second` },
    { label: 'Latency', value: describeLatency(result.latency_ms) },
    { label: 'Errors', value: describeErrors(result), tone: result.errors.total > 0 ? 'bad' : undefined },
    { label: 'Process', value: describeProcess(result.process) },
    { label: 'Coverage', value: result.coverage ? describeCoverage(result.coverage, toolsNamed) : '' },
  ];
  return facts.filter(({ value }) => value);
}

function describeScenario({ name, tool, sessions = 1, ...level }: RunResult['scenario']): string {
  return [
    tool ? `${name} on ${tool}` : name,
    describeLevel(level),
    sessions > 1 && countOf(sessions, 'session'),
  ]
    .filter(Boolean)
    .join(', ');
}

/** Empty for a server that the run did not start, whose numbers are stored as 0. */
function describeProcess(usage: ProcessSummary): string {
  if (usage.peak_rss_mb === 0) return '';
  return [
    `${usage.peak_rss_mb} MB at peak${usage.rss_growth_mb ? ` (+${usage.rss_growth_mb} MB)` : ''}`,
    `${usage.avg_cpu_pct}% of a core`,
    usage.peak_descriptors && countOf(usage.peak_descriptors, 'descriptor'),
    usage.peak_threads && countOf(usage.peak_threads, 'thread'),
  ]
    .filter(Boolean)
    .join(', ');
}

function describeCoverage(
  { called, not_called }: NonNullable<RunResult['coverage']>,
  toolsNamed: number,
): string {
  const listed = called.length + not_called.length;
  if (listed === 0) return '';
  const unnamed = not_called.length - toolsNamed;
  const names = `${not_called.slice(0, toolsNamed).join(', ')}${unnamed > 0 ? ` and ${unnamed} more` : ''}`;
  return `${called.length} of ${countOf(listed, 'tool')}${names && `; not called: ${names}`}`;
}
