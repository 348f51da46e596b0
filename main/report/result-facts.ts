import { joinCommand } from '../../shared/command-line.ts';
import type { Finding, SourceExcerpt } from '../../shared/findings.ts';
import type { Fact } from '../../shared/measures.ts';
import type { RunResult } from '../../shared/run-result.ts';
import { type RunStatus, statusOf } from '../../shared/runs.ts';
import type { Stack, StackFrame } from '../../shared/stacks.ts';
import { formatMs } from '../../shared/wording.ts';

export const STATUS_LABELS: Record<RunStatus, string> = {
  running: 'RUNNING',
  passed: 'PASS',
  failed: 'FAIL',
  error: 'ERROR',
  interrupted: 'STOPPED',
};

export function verdictLabel(result: RunResult): string {
  const untested = result.passed && result.findings.some(({ kind }) => kind === 'tools-not-checked');
  return untested ? 'UNTESTED' : STATUS_LABELS[statusOf(result)];
}

export function findingTitle({ kind, trigger }: Finding): string {
  return trigger ? `${kind} (${trigger})` : kind;
}

export interface NumberedLine {
  number: number;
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
    number,
    gutter: `${number === marked ? '>' : ' '} ${String(number).padStart(width)} |`,
    text: text.slice(indent),
    marked: number === marked,
  }));
}

/** The server's own frames that led to a finding's place, the nearest first. */
export function callersOf({ location, evidence }: Finding): StackFrame[] {
  return location ? (evidence.stacks?.[0]?.frames.filter(({ own }) => own).slice(1) ?? []) : [];
}

/** Such as `Task-7 and 3 like it, process 12: awaiting on lock db`. */
export function stackTitle({ name, pid, activity, count, waits_for }: Stack): string {
  const alike = count > 1 ? ` and ${count - 1} like it` : '';
  const wait = waits_for ? ` on ${[waits_for.kind, waits_for.name].filter(Boolean).join(' ')}` : '';
  return `${name}${alike}, process ${pid}: ${activity}${wait}`;
}

/** Set on the numbers of a run that did not reach its end. An error that left no result is all there is to say. */
export function partialNote({ error, throughput, latency_ms }: RunResult): string | undefined {
  const measured = error?.code === 'interrupted' ? throughput.total_requests : latency_ms.count;
  return error && measured > 0 ? 'This report is partial: it has what was measured until then.' : undefined;
}

/** What was run, when, and against what. */
export function runFacts(result: RunResult): Fact[] {
  const { server, scenario } = result;
  const time = (ms: number | undefined): string => (ms === undefined ? '' : formatMs(ms));
  return [
    { label: 'Run', value: result.run_id, code: true },
    { label: 'Started', value: `${result.started_at}, took ${time(result.duration_secs * 1_000)}` },
    { label: 'Server', value: joinCommand([server.command, ...server.args]), code: true },
    { label: 'Calls itself', value: [server.name, server.version].join(' ').trim() },
    { label: 'Protocol', value: [server.protocol_version, server.transport].filter(Boolean).join(' over ') },
    { label: 'Slow after', value: time(scenario.hang_threshold_ms) },
    { label: 'Grace period', value: time(scenario.grace_period_ms) },
  ].filter(({ value }) => value);
}
