import type { ProbeRun } from '../run-state.ts';

const RIGHT_MARGIN = 1.03;
const MOST_TICKS = 8;
const LEAST_STARTUP_SPAN_MS = 2_000;

/** Maps the run's clock, in milliseconds, to a percentage of the plot's width. */
export interface Axis {
  from: number;
  to: number;
  /** The latest moment that the run has reached. */
  now: number;
  /** Offsets from `from`. */
  ticks: number[];
  at(ms: number): number;
}

/** The axis spans the calls, so that a slow start cannot squash them. `whole` spans the run. */
export function timeAxis({ trace: { calls }, request, status }: ProbeRun, now: number, whole: boolean): Axis {
  const firstCall = calls[0]?.start_ms;
  const from = whole ? 0 : (firstCall ?? 0);
  let end = calls.reduce((latest, call) => Math.max(latest, call.end_ms ?? now), whole ? now : from);
  if (firstCall === undefined) end = Math.max(now, LEAST_STARTUP_SPAN_MS);
  else if (status === 'running' && calls.some(({ outcome }) => outcome === 'pending')) {
    // With room for the whole wait, the bars grow and the axis stays still.
    end = Math.max(end, firstCall + request.hangThresholdMs + request.gracePeriodMs);
  }
  const span = Math.max(end - from, 1) * RIGHT_MARGIN;
  const step = tickStep(span);
  return {
    from,
    to: from + span,
    now,
    ticks: Array.from({ length: Math.floor(span / step) + 1 }, (_, index) => index * step),
    at: (ms) => Math.min(Math.max(((ms - from) / span) * 100, 0), 100),
  };
}

function tickStep(span: number): number {
  const least = span / MOST_TICKS;
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
}

/** The style of something that lasts from one moment to another, or until now. */
export function extent(axis: Axis, start: number, end = axis.now): { left: string; width: string } {
  return { left: `${axis.at(start)}%`, width: `${Math.max(axis.at(end) - axis.at(start), 0)}%` };
}
