import { describeOutcomes, type Fact, measuredFacts } from '../../shared/measures.ts';
import { resultTables, type TextTable } from '../../shared/result-tables.ts';
import type { RunResult } from '../../shared/run-result.ts';
import { statusOf } from '../../shared/runs.ts';
import { formatMs } from '../../shared/wording.ts';
import { oneLine } from './printable.ts';
import { partialNote, verdictLabel } from './result-facts.ts';
import { renderCheckVerdict, renderFindings } from './terminal-check.ts';
import { renderError } from './terminal-error.ts';
import { findingsWithin } from './terminal-findings.ts';
import { type Screen, TerminalStyle } from './terminal-style.ts';

/** With the line that names the report and the next prompt, this fills a terminal of 24. */
const MAX_LINES = 22;
/** Long tables make the summary scroll, and never cost a hang its source. */
const LEAST_LINES_FOR_FINDINGS = 16;
const LABEL_WIDTH = 10;
const STDERR_LINES = 8;
const TOOLS_NAMED = 3;
const GAP = '  ';
const LEAST_COLUMN_WIDTH = 12;

export function renderTerminal(result: RunResult, screen: Screen): string {
  const { error, findings } = result;
  const partial = partialNote(result);
  if (error && !partial) return renderError(error, screen);
  if (result.scenario.name === 'check')
    return renderFindings(findings, screen) + renderCheckVerdict(result, screen);
  const style = new TerminalStyle(screen);
  const { bold, dim } = style.colors;
  // Only a held load is graded. The rate and percentiles of a handful of calls would say nothing.
  const heldLoad = result.grade !== undefined;
  const head = [
    ...style.paragraph(`${bold(style.status(statusOf(result), verdictLabel(result)))} `, result.summary),
    ...(partial ? style.paragraph('', partial) : []),
    ...(error?.stderr ? style.stderr(error.stderr, STDERR_LINES) : []),
    ...(error ? style.hint(error.hint) : []),
    ...(heldLoad
      ? ['', ...measuredFacts(result, TOOLS_NAMED).flatMap((fact) => factLines(fact, style))]
      : []),
    ...resultTables(result).flatMap((table) => ['', ...tableLines(table, style)]),
    ...(result.notes.length > 0 ? [''] : []),
    ...result.notes.flatMap((note) => style.paragraph(`${bold('Note:')} `, note)),
  ];
  const spaced = findings.length > 0 || head.includes('');
  const foot =
    heldLoad || result.throughput.total_requests === 0
      ? []
      : [...(spaced ? [''] : []), dim(countsLine(result))];
  const room = Math.max(MAX_LINES - head.length - foot.length, LEAST_LINES_FOR_FINDINGS);
  return `${[...head, ...findingsWithin(room, findings, style), ...foot].join('\n')}\n`;
}

function factLines({ label, value, tone }: Fact, style: TerminalStyle): string[] {
  return style
    .wrap(oneLine(value), LABEL_WIDTH)
    .map(
      (line, index) =>
        style.colors.dim((index === 0 ? label : '').padEnd(LABEL_WIDTH)) + style.tone(tone, line),
    );
}

function tableLines({ title, columns, rows }: TextTable, style: TerminalStyle): string[] {
  const names = columns.map(({ name }) => name);
  const widths = names.map((name, index) =>
    rows.reduce((widest, { cells }) => Math.max(widest, cells[index]?.length ?? 0), name.length),
  );
  const widest = Math.max(...widths);
  const excess = widths.reduce((sum, width) => sum + width + GAP.length, -GAP.length) - style.width;
  if (excess > 0 && widest > LEAST_COLUMN_WIDTH) {
    widths[widths.indexOf(widest)] = Math.max(widest - excess, LEAST_COLUMN_WIDTH);
  }
  const line = (cells: string[]): string =>
    widths
      .map((width, index) => {
        const cell = style.clip(cells[index] ?? '', width);
        return columns[index]?.numeric ? cell.padStart(width) : cell.padEnd(width);
      })
      .join(GAP)
      .trimEnd();
  // "Phases" above "Phase" would spend a line on nothing.
  const titled = title !== `${names[0]}s`;
  return [
    ...(titled ? [style.colors.bold(oneLine(title))] : []),
    style.colors.dim(line(names)),
    ...rows.map(({ cells, tone }) => style.tone(tone, line(cells))),
  ];
}

function countsLine(result: RunResult): string {
  const { count, p50, max } = result.latency_ms;
  return `${describeOutcomes(result)}${count > 0 ? `; median ${formatMs(p50)}, slowest ${formatMs(max)}` : ''}`;
}
