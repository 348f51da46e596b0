import type { Finding, SourceExcerpt } from '../../shared/findings.ts';
import type { RunResult } from '../../shared/run-result.ts';
import { type RunStatus, statusOf } from '../../shared/runs.ts';
import type { StackFrame } from '../../shared/stacks.ts';

export const STATUS_LABELS: Record<RunStatus, string> = {
  running: 'RUNNING',
  passed: 'PASS',
  failed: 'FAIL',
  error: 'ERROR',
  interrupted: 'STOPPED',
};

export function verdictLabel(result: RunResult): string {
  return STATUS_LABELS[statusOf(result)];
}

export function callCounts({
  throughput,
  hang_count,
  deadlock_count,
  errors,
}: RunResult): [string, number][] {
  const stopped = errors.by_category.Cancelled;
  return [
    ['succeeded', throughput.successful_requests],
    ['slow', hang_count],
    ['deadlocked', deadlock_count],
    ['failed', errors.total - hang_count - deadlock_count - stopped],
    ...(stopped > 0 ? [['stopped', stopped] as [string, number]] : []),
  ];
}

export interface NumberedLine {
  /** Such as `> 27 |`. */
  gutter: string;
  text: string;
  marked: boolean;
}

/** The source within `reach` lines of the marked one, without the indentation that they all share. */
export function numberedLines(
  { first_line, lines }: SourceExcerpt,
  marked: number,
  reach: number,
): NumberedLine[] {
  const shown = lines
    .map((text, offset) => ({ number: first_line + offset, text: text.replaceAll('\t', '    ').trimEnd() }))
    .filter(({ number }) => Math.abs(number - marked) <= reach);
  const indent = Math.min(...shown.filter(({ text }) => text).map(({ text }) => text.search(/\S/)));
  const width = String(shown.at(-1)?.number).length;
  return shown.map(({ number, text }) => ({
    gutter: `${number === marked ? '>' : ' '} ${String(number).padStart(width)} |`,
    text: text.slice(indent),
    marked: number === marked,
  }));
}

/** The server's own frames that led to a finding's place, the nearest first. */
export function callersOf({ location, evidence }: Finding): StackFrame[] {
  return location ? (evidence.stacks?.[0]?.frames.filter(({ own }) => own).slice(1) ?? []) : [];
}
