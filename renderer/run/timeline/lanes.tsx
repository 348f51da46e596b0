import type { ReactNode } from 'react';
import type { PingRecord, ResourceSample, StderrLine } from '../../../shared/timeline.ts';
import { countOf } from '../../../shared/wording.ts';
import type { TimedRun } from '../run-state.ts';
import { type Axis, extent, isInView } from './axis.ts';

const MARKS_PER_PERCENT = 2;
const HEADROOM = 1.4;
const ONE_CORE_PCT = 100;

interface LaneProps {
  label: string;
  value: string;
  title?: string;
  children?: ReactNode;
}

export function Lane({ label, value, title, children }: LaneProps): ReactNode {
  return (
    <div className="timeline-row lane">
      <span className="row-label" title={title}>
        {label}
      </span>
      <span className="plot">{children}</span>
      <span className="row-value">{value}</span>
    </div>
  );
}

/** The items on the axis, thinned to one for each sliver of the plot. */
function visible<T>(items: T[], axis: Axis, time: (item: T) => number, end = time): T[] {
  const inView = items.filter((item) => isInView(axis, time(item), end(item)));
  return [
    ...new Map(inView.map((item) => [Math.round(axis.at(time(item)) * MARKS_PER_PERCENT), item])).values(),
  ];
}

/** One that is never answered is drawn for as long as a call is waited for, since its process may be gone. */
export function endOfPing({ start_ms, end_ms }: PingRecord, { request }: TimedRun, now: number): number {
  return end_ms ?? Math.min(now, start_ms + request.hangThresholdMs + request.gracePeriodMs);
}

export function LivenessLane({ run, axis }: { run: TimedRun; axis: Axis }): ReactNode {
  const { pings } = run.trace;
  const answered = pings.filter(({ end_ms }) => end_ms !== undefined);
  const end = (ping: PingRecord): number => endOfPing(ping, run, axis.now);
  // Thinned apart, so that an answer from one process cannot hide the silence of another.
  const shown = [answered, pings.filter(({ end_ms }) => end_ms === undefined)].flatMap((group) =>
    visible(group, axis, ({ start_ms }) => start_ms, end),
  );
  return (
    <Lane
      label="Liveness"
      value={pings.length > 0 ? `${answered.length} of ${pings.length}` : '–'}
      title="Small requests sent while calls stall. If they are answered, the event loop is alive."
    >
      {shown.map((ping) => (
        <span
          key={ping.start_ms}
          className={ping.end_ms === undefined ? 'ping unanswered' : 'ping'}
          data-tone={ping.end_ms === undefined ? 'bad' : 'good'}
          style={extent(axis, ping.start_ms, end(ping))}
        />
      ))}
    </Lane>
  );
}

export function StderrLane({
  lines,
  axis,
  onOpen,
}: {
  lines: StderrLine[];
  axis: Axis;
  onOpen(): void;
}): ReactNode {
  return (
    <Lane label="Stderr" value={lines.length > 0 ? countOf(lines.length, 'line') : '–'}>
      {visible(lines, axis, (line) => line.at_ms).map(({ at_ms, text }) => (
        <button
          key={at_ms}
          type="button"
          className="stderr-mark"
          // The Stderr tab is the way in from the keyboard.
          tabIndex={-1}
          aria-label={text || 'An empty line'}
          style={{ left: `${axis.at(at_ms)}%` }}
          onClick={onOpen}
        />
      ))}
    </Lane>
  );
}

export function ResourceLanes({ samples, axis }: { samples: ResourceSample[]; axis: Axis }): ReactNode {
  // The samples just outside the axis carry the line to its edges.
  const before = samples.findLastIndex(({ at_ms }) => at_ms <= axis.from);
  const after = samples.findIndex(({ at_ms }) => at_ms >= axis.to);
  const shown = samples.slice(Math.max(before, 0), after === -1 ? undefined : after + 1);
  const series = (pick: (sample: ResourceSample) => number): Point[] =>
    shown.map((sample) => ({
      x: ((sample.at_ms - axis.from) / (axis.to - axis.from)) * 100,
      value: pick(sample),
    }));
  return (
    <>
      <Series label="CPU" unit="%" least={ONE_CORE_PCT} points={series((sample) => sample.cpu_pct)} />
      <Series label="Memory" unit=" MB" least={1} points={series((sample) => sample.rss_mb)} />
    </>
  );
}

interface Point {
  x: number;
  value: number;
}

function Series({
  label,
  unit,
  least,
  points,
}: {
  label: string;
  unit: string;
  least: number;
  points: Point[];
}): ReactNode {
  const last = points.at(-1);
  if (!last) return <Lane label={label} value="–" />;
  const current = points.findLast(({ x }) => x <= 100) ?? last;
  const peak = points.reduce((most, { value }) => Math.max(most, value), 0);
  const line = points
    .map(({ x, value }) => `${x},${100 - (value / Math.max(peak * HEADROOM, least)) * 100}`)
    .join(' ');
  return (
    <Lane
      label={label}
      value={`${Math.round(current.value)}${unit}`}
      title={`The server's whole process tree. Peak: ${Math.round(peak)}${unit}`}
    >
      <svg className="series" viewBox="0 0 100 100" preserveAspectRatio="none" aria-hidden="true">
        <polygon points={`${points[0]?.x},100 ${line} ${last.x},100`} />
        <polyline points={line} />
      </svg>
    </Lane>
  );
}
