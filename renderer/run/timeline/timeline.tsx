import './timeline.css';
import { type ReactNode, useMemo, useState } from 'react';
import type { CallRecord } from '../../../shared/timeline.ts';
import { formatMs } from '../../../shared/wording.ts';
import { Button } from '../../ui/button.tsx';
import { OUTCOMES, type Outcome, outcomeOf } from '../outcomes.ts';
import { isCheckOrProbe, isProbe, type TimedRun } from '../run-state.ts';
import type { Choice } from '../selection.ts';
import { type Axis, extent, fullSpan, isInView, timeAxis, zoomed } from './axis.ts';
import { CallList, ROOMY_ROWS } from './call-list.tsx';
import { Lane, LivenessLane, ResourceLanes, StderrLane } from './lanes.tsx';
import { Readout } from './readout.tsx';
import { useRunClock } from './use-run-clock.ts';
import { useView, type View, ZOOM_STEP } from './use-view.ts';

// Closer than this, in percent of the plot, two labels would overlap.
const LABEL_WIDTH = 16;
/** How much of the plot a call fills when the view is zoomed to it. */
const CALL_SHARE = 0.8;

interface TimelineProps {
  run: TimedRun;
  selected: CallRecord | undefined;
  onChoose(choice: Choice): void;
}

export function Timeline({ run, selected, onChoose }: TimelineProps): ReactNode {
  const { calls, stderr, resources, at_ms } = run.trace;
  const [whole, setWhole] = useState(false);
  const [filter, setFilter] = useState<Outcome>();
  const running = run.status === 'running';
  const now = useRunClock(at_ms, running);
  const full = fullSpan(run, now, whole);
  const view = useView(full, selected?.start_ms);
  const axis = timeAxis(view.span, full.from, now);
  const groups = useMemo(() => groupByOutcome(run), [run]);
  const shown = groups.find(({ outcome }) => outcome === filter)?.members ?? calls;
  const probe = isProbe(run);
  // A check's calls start at different times, so each has deadlines of its own.
  const timed = probe
    ? calls[0]
    : selected && isLate(selected)
      ? selected
      : calls.find(({ outcome }) => outcome === 'pending');

  return (
    <section className="timeline" aria-label="Timeline" data-kind={probe ? 'probe' : 'check'}>
      <div className="timeline-chart" data-zoomed={view.isZoomed} {...view.surface}>
        <div className="guides" ref={view.plot}>
          {axis.ticks.map(({ ms, label }) => (
            <span key={ms} className="gridline" style={{ left: `${axis.at(ms)}%` }} aria-hidden>
              <span>{label}</span>
            </span>
          ))}
          {timed && <Deadlines axis={axis} start={timed.start_ms} request={run.request} />}
          {view.cursor && (
            <Readout
              run={run}
              axis={axis}
              at={view.cursor.at}
              call={calls.find(({ index }) => index === view.cursor?.call)}
            />
          )}
        </div>
        {calls.length > 0 ? (
          <CallList
            key={filter?.label}
            run={run}
            calls={shown}
            axis={axis}
            selected={selected?.index}
            onSelect={(call) => onChoose({ call })}
            onZoom={({ start_ms, end_ms = now }) =>
              view.show(zoomed({ from: start_ms, to: end_ms }, CALL_SHARE, 0.5))
            }
          />
        ) : (
          <Lane label="Start-up" value={formatMs(now)}>
            <span className="bar" data-tone="active" style={extent(axis, 0)} />
          </Lane>
        )}
        <div className="lanes">
          <LivenessLane run={run} axis={axis} />
          <StderrLane lines={stderr} axis={axis} onOpen={() => onChoose('stderr')} />
          <ResourceLanes samples={resources} axis={axis} />
        </div>
      </div>
      <div className="timeline-tools">
        <label title="Also show the time before the first call">
          <input type="checkbox" checked={whole} onChange={() => setWhole(!whole)} />
          Start-up
        </label>
        {calls.length > ROOMY_ROWS &&
          groups.map(({ outcome, members }) => (
            <button
              key={outcome.label}
              type="button"
              className="chip"
              title="Show only these calls"
              aria-pressed={filter === outcome}
              onClick={() => setFilter(filter === outcome ? undefined : outcome)}
            >
              <span className="swatch" data-tone={outcome.tone} />
              {members.length.toLocaleString('en')} {outcome.label}
            </button>
          ))}
        <span className="muted truncate">
          {!probe &&
            isCheckOrProbe(run) &&
            'Only first calls, stuck calls and first failures are drawn, from all of the server’s processes.'}
        </span>
        <ZoomButtons view={view} />
      </div>
    </section>
  );
}

function isLate({ outcome }: CallRecord): boolean {
  return outcome === 'pending' || outcome === 'slow' || outcome === 'deadlock';
}

function groupByOutcome(run: TimedRun): { outcome: Outcome; members: CallRecord[] }[] {
  return Object.values(OUTCOMES)
    .map((outcome) => ({
      outcome,
      members: run.trace.calls.filter((call) => outcomeOf(call, run) === outcome),
    }))
    .filter(({ members }) => members.length > 0);
}

function ZoomButtons({ view: { zoom, show, isZoomed } }: { view: View }): ReactNode {
  return (
    <>
      <Button
        look="quiet"
        title="Zoom out (-)"
        aria-label="Zoom out"
        disabled={!isZoomed}
        onClick={() => zoom(1 / ZOOM_STEP)}
      >
        −
      </Button>
      <Button
        look="quiet"
        title="Zoom in (+, Ctrl+wheel or pinch). Drag to pan"
        aria-label="Zoom in"
        onClick={() => zoom(ZOOM_STEP)}
      >
        +
      </Button>
      <Button look="quiet" title="Show all of it (0)" disabled={!isZoomed} onClick={() => show()}>
        Fit
      </Button>
    </>
  );
}

function Deadlines({
  axis,
  start,
  request,
}: { axis: Axis; start: number } & Pick<TimedRun, 'request'>): ReactNode {
  const threshold = start + request.hangThresholdMs;
  const giveUp = threshold + request.gracePeriodMs;
  const showsThreshold = isInView(axis, threshold, threshold);
  const crowded = showsThreshold && axis.at(giveUp) - axis.at(threshold) < LABEL_WIDTH;
  return (
    <>
      {showsThreshold && (
        <span className="deadline" data-tone="warn" style={{ left: `${axis.at(threshold)}%` }}>
          <span>threshold {formatMs(request.hangThresholdMs)}</span>
        </span>
      )}
      {isInView(axis, giveUp, giveUp) && (
        <span className="deadline" data-tone="bad" style={{ left: `${axis.at(giveUp)}%` }}>
          {!crowded && <span>grace +{formatMs(request.gracePeriodMs)}</span>}
        </span>
      )}
    </>
  );
}
