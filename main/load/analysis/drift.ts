import { linearRegression, sum } from 'simple-statistics';
import type { SeriesPoint } from '../../../shared/metrics.ts';
import { formatMs } from '../../../shared/wording.ts';
import { append } from '../../diagnose/stack-graph.ts';
import type { ScenarioReport } from '../engine/load-run.ts';
import { round } from '../engine/tally.ts';

const MIN_POINTS = 3;
const MAX_ROWS = 24;

/** Adds the trend of the latency, and a table of the run over time. */
export function reportDrift(
  report: ScenarioReport,
  points: readonly SeriesPoint[],
  intervalMs: number,
  limitMsPerSec: number,
): void {
  const timed = points.filter(({ latency_ms }) => latency_ms.count > 0);
  if (timed.length < MIN_POINTS) return;
  const slope = linearRegression(timed.map(({ at_secs, latency_ms }) => [at_secs, latency_ms.mean])).m;
  report.details.latency_drift_ms_per_sec = round(slope, 4);
  if (slope > limitMsPerSec) {
    report.notes.push(
      `Latency drifts: the mean rose by ${formatMs(slope)} a second, which is over the limit of ${formatMs(limitMsPerSec)}.`,
    );
  }
  report.tables.push({
    title: 'Over time',
    columns: ['Until', 'Calls', 'Mean latency', 'RSS (MB)', 'Descriptors', 'Threads'],
    rows: byInterval(timed, intervalMs / 1_000).map(rowOf),
  });
}

function byInterval(points: readonly SeriesPoint[], intervalSecs: number): SeriesPoint[][] {
  const secs = Math.max(intervalSecs, (points.at(-1)?.at_secs ?? 0) / MAX_ROWS);
  const groups = new Map<number, SeriesPoint[]>();
  // A point comes a little after its interval's end, so it is placed by where the interval began.
  for (const [index, point] of points.entries()) {
    append(groups, Math.floor((points[index - 1]?.at_secs ?? 0) / secs), point);
  }
  return [...groups.values()];
}

function rowOf(points: readonly SeriesPoint[]): (string | number)[] {
  const { at_secs, rss_mb, descriptors, threads } = points.at(-1) as SeriesPoint;
  const totalMs = sum(points.map(({ latency_ms }) => latency_ms.mean * latency_ms.count));
  return [
    formatMs(1_000 * at_secs),
    sum(points.map(({ total_requests }) => total_requests)),
    formatMs(totalMs / sum(points.map(({ latency_ms }) => latency_ms.count))),
    ...[rss_mb, descriptors, threads].map((level) => level ?? '-'),
  ];
}
