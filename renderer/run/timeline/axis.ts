import type { TimedRun } from '../run-state.ts';

const RIGHT_MARGIN = 1.03;
const MOST_TICKS = 8;
const LEAST_STARTUP_SPAN_MS = 2_000;
const LEAST_SPAN_MS = 1;

/** A stretch of the run's clock, in milliseconds. */
export interface Span {
  from: number;
  to: number;
}

/** Maps the stretch in view to percentages of the plot's width. */
export interface Axis extends Span {
  /** The latest moment that the run has reached. */
  now: number;
  ticks: { ms: number; label: string }[];
  at(ms: number): number;
  /** A moment as the ticks would name it. */
  label(ms: number): string;
}

/** From the first call, so that a slow start cannot squash the calls. `whole` spans the run. */
export function fullSpan({ trace: { calls }, request, status }: TimedRun, now: number, whole: boolean): Span {
  const firstCall = calls[0]?.start_ms;
  if (firstCall === undefined) return { from: 0, to: Math.max(now, LEAST_STARTUP_SPAN_MS) * RIGHT_MARGIN };
  const from = whole ? 0 : firstCall;
  // A check goes on between and after the calls that it keeps.
  const least = whole || !('tool' in request) ? now : from;
  // With room for the whole wait, the bars grow and the axis stays still.
  const patience = status === 'running' ? request.hangThresholdMs + request.gracePeriodMs : 0;
  const end = calls.reduce(
    (latest, { start_ms, end_ms }) => Math.max(latest, end_ms ?? Math.max(now, start_ms + patience)),
    least,
  );
  return { from, to: from + Math.max(end - from, LEAST_SPAN_MS) * RIGHT_MARGIN };
}

/** Ticks count from `origin`, so that they stay with the bars as the view moves. */
export function timeAxis({ from, to }: Span, origin: number, now: number): Axis {
  const step = tickStep(to - from);
  const first = Math.ceil((from - origin) / step);
  const count = Math.floor((to - origin) / step) - first + 1;
  const label = (ms: number, precision = step / 100): string => formatOffset(ms - origin, precision);
  return {
    from,
    to,
    now,
    ticks: Array.from({ length: count }, (_, index) => origin + (first + index) * step).map((ms) => ({
      ms,
      label: label(ms, step),
    })),
    at: (ms) => Math.min(Math.max(((ms - from) / (to - from)) * 100, 0), 100),
    label,
  };
}

function tickStep(span: number): number {
  const least = span / MOST_TICKS;
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
}

/** With as many digits as tell two moments `precision` apart, however far the view is zoomed. */
function formatOffset(ms: number, precision: number): string {
  const [unit, size] = ms < 999.9999 ? ['ms', 1] : ['s', 1_000];
  const digits = Math.max(Math.ceil(-Math.log10(precision / size) - 1e-9), 0);
  const value = Number((ms / size).toFixed(digits));
  return value === 0 ? '0' : `${value}${unit}`;
}

/** The view, moved and cut to lie inside `full`. Nothing if it then shows all of it. */
export function within(full: Span, view: Span): Span | undefined {
  const length = Math.max(view.to - view.from, LEAST_SPAN_MS);
  if (length >= (full.to - full.from) * 0.999) return undefined;
  const from = Math.min(Math.max(view.from, full.from), full.to - length);
  return { from, to: from + length };
}

/** Magnifies by `factor`, and keeps the moment at `anchor`, a share of the width, where it is. */
export function zoomed({ from, to }: Span, factor: number, anchor: number): Span {
  const length = Math.max((to - from) / factor, LEAST_SPAN_MS);
  const start = from + (to - from - length) * anchor;
  return { from: start, to: start + length };
}

export function panned({ from, to }: Span, share: number): Span {
  const shift = (to - from) * share;
  return { from: from + shift, to: to + shift };
}

export function isInView(axis: Axis, start: number, end = axis.now): boolean {
  return start <= axis.to && Math.max(start, end) >= axis.from;
}

/** The style of something that lasts from one moment to another, or until now. */
export function extent(axis: Axis, start: number, end = axis.now): { left: string; width: string } {
  return { left: `${axis.at(start)}%`, width: `${Math.max(axis.at(end) - axis.at(start), 0)}%` };
}
