import type { ReactNode } from 'react';
import type { PingRecord, ResourceSample, StderrLine } from '../../../shared/timeline.ts';
import { countOf } from '../../../shared/wording.ts';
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
function visible<T>(
  items: T[],
  axis: Axis,
  time: (item: T) => number,
  end: (item: T) => number | undefined = time,
): T[] {
  const inView = items.filter((item) => isInView(axis, time(item), end(item)));
  return [
    ...new Map(inView.map((item) => [Math.round(axis.at(time(item)) * MARKS_PER_PERCENT), item])).values(),
  ];
}

export function LivenessLane({ pings, axis }: { pings: PingRecord[]; axis: Axis }): ReactNode {
  const answered = pings.filter(({ end_ms }) => end_ms !== undefined).length;
  return (
    <Lane
      label="Liveness"
      value={pings.length > 0 ? `${answered} of ${pings.length}` : '–'}
      title="Small requests sent while calls stall. If they are answered, the event loop is alive."
    >
      {visible(
        pings,
        axis,
        (ping) => ping.start_ms,
        (ping) => ping.end_ms,
      ).map(({ start_ms, end_ms }) => (
        <span
          key={start_ms}
          className={end_ms === undefined ? 'ping unanswered' : 'ping'}
          data-tone={end_ms === undefined ? 'bad' : 'good'}
          style={extent(axis, start_ms, end_ms)}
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
