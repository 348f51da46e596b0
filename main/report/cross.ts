import { join } from 'node:path';
import { type CrossResult, crossStatusOf } from '../../shared/comparison.ts';
import { formatCount, formatErrorRate, formatLatency } from '../../shared/measures.ts';
import type { RunResult } from '../../shared/run-result.ts';
import { countOf, formatMs, formatRate } from '../../shared/wording.ts';
import { alignedTable, type Column } from './comparison-table.ts';
import { block, code, text } from './markdown-text.ts';
import { STATUS_LABELS } from './result-facts.ts';
import { displayPath } from './terminal-style.ts';

const STDERR_LINES = 5;

type Row = CrossResult['servers'][number] & { number: number };

const COLUMNS: Column<Row>[] = [
  { title: 'Server', cell: ({ number }) => String(number) },
  { title: 'Result', cell: ({ status }) => (status === 'skipped' ? 'NOT RUN' : STATUS_LABELS[status]) },
  measured('Calls', ({ throughput }) => formatCount(throughput.total_requests)),
  measured('Calls/s', ({ throughput }) => formatRate(throughput.requests_per_sec)),
  ...(['p50', 'p95', 'p99', 'max'] as const).map((key) =>
    measured(key, ({ latency_ms }) => formatLatency(latency_ms, key)),
  ),
  measured('Errors', ({ errors, throughput }) => formatErrorRate(errors.total, throughput.total_requests)),
  measured('Deadlocks', ({ deadlock_count }) => formatCount(deadlock_count)),
  measured('Memory', ({ process: { peak_rss_mb } }) => peak_rss_mb > 0 && `${Math.round(peak_rss_mb)} MB`),
  measured('Grade', ({ grade, error }) => !error && grade),
];

/** Commands are long, so the table has their numbers and the list under it has them in full. */
export function renderCross(cross: CrossResult, outputDir: string): string {
  const { name, tool, concurrent, duration_secs } = cross.scenario;
  const length = duration_secs === undefined ? '' : ` for ${formatMs(1_000 * duration_secs)}`;
  const rows = cross.servers.map((server, index) => ({ ...server, number: index + 1 }));
  const sections = [
    `# ${STATUS_LABELS[crossStatusOf(cross)]}: ${text(cross.summary)}`,
    `${code(name)} on ${code(tool)}, ${countOf(concurrent, 'call')} at a time${length}, one server after another.`,
    alignedTable(COLUMNS, rows),
    rows.map((row) => listItem(row, outputDir)).join('\n'),
  ];
  return `${sections.join('\n\n')}\n`;
}

/** Empty for a server that took no call, where a 0 would look good. */
function measured(title: string, read: (result: RunResult) => string | false | undefined): Column<Row> {
  return {
    title,
    numeric: true,
    cell: ({ result }) => result && result.throughput.total_requests > 0 && read(result),
  };
}

function listItem({ number, server, result }: Row, outputDir: string): string {
  const marker = `${number}. `;
  const details = result
    ? [...causeOf(result), `Report: ${code(displayPath(join(outputDir, result.run_id, 'report.md')))}`]
    : [];
  const lines = [code(server), ...details.map((detail) => `- ${detail.replaceAll('\n', '\n  ')}`)];
  return `${marker}${lines.join('\n').replaceAll('\n', `\n${' '.repeat(marker.length)}`)}`;
}

function causeOf({ passed, summary, error, findings }: RunResult): string[] {
  if (passed) return [];
  if (error?.code === 'interrupted') return [text(summary)];
  const worst = findings.find(({ severity }) => severity === 'error');
  const place = worst?.location;
  const stderr = error?.stderr?.trimEnd().split('\n').slice(-STDERR_LINES).join('\n');
  const hint = error?.hint ?? worst?.hint;
  return [
    stderr ? `${text(summary)}\n${block(stderr)}` : text(summary),
    ...(place
      ? [`${worst.kind} at ${code(`${displayPath(place.file)}:${place.line}`)} in ${code(place.function)}`]
      : []),
    ...(hint ? [`**Hint:** ${text(hint)}`] : []),
  ];
}
