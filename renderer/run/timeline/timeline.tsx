import './timeline.css';
import { type ReactNode, useMemo, useState } from 'react';
import type { CallOutcome, CallRecord } from '../../../shared/timeline.ts';
import { formatMs } from '../../../shared/wording.ts';
import { OUTCOMES } from '../outcomes.ts';
import type { ProbeRun } from '../run-state.ts';
import type { Choice } from '../selection.ts';
import { type Axis, timeAxis } from './axis.ts';
import { CallList, ROOMY_ROWS } from './call-list.tsx';
import { Lane, LivenessLane, ResourceLanes, StderrLane } from './lanes.tsx';
import { useRunClock } from './use-run-clock.ts';

// Closer than this, in percent of the plot, two labels would overlap.
const LABEL_WIDTH = 16;

interface TimelineProps {
  run: ProbeRun;
  selected: number | undefined;
  onChoose(choice: Choice): void;
}

export function Timeline({ run, selected, onChoose }: TimelineProps): ReactNode {
  const { calls, pings, stderr, resources, at_ms } = run.trace;
  const [whole, setWhole] = useState(false);
  const [filter, setFilter] = useState<CallOutcome>();
  const running = run.status === 'running';
  const axis = timeAxis(run, useRunClock(at_ms, running), whole);
  const groups = useMemo(() => groupByOutcome(calls), [calls]);
  const shown = groups.find(({ outcome }) => outcome === filter)?.members ?? calls;
  const firstCall = calls[0]?.start_ms;

  return (
    <section className="timeline" aria-label="Timeline">
      {calls.length > ROOMY_ROWS && (
        <div className="outcome-filter">
          {groups.map(({ outcome, members }) => (
            <button
              key={outcome}
              type="button"
              className="chip"
              title="Show only these calls"
              aria-pressed={filter === outcome}
              onClick={() => setFilter(filter === outcome ? undefined : outcome)}
            >
              <span className="swatch" data-tone={OUTCOMES[outcome].tone} />
              {members.length.toLocaleString('en')} {OUTCOMES[outcome].label}
            </button>
          ))}
        </div>
      )}
      <div className="timeline-chart">
        <div className="guides" aria-hidden>
          {axis.ticks.map((tick) => (
            <span key={tick} className="gridline" style={{ left: `${axis.at(axis.from + tick)}%` }}>
              <span>{tick === 0 ? 0 : formatMs(tick)}</span>
            </span>
          ))}
          {firstCall !== undefined && <Deadlines axis={axis} start={firstCall} request={run.request} />}
        </div>
        {calls.length > 0 ? (
          <CallList
            key={filter}
            calls={shown}
            findings={run.result?.findings ?? []}
            axis={axis}
            slowAfterMs={run.request.hangThresholdMs}
            selected={selected}
            onSelect={(call) => onChoose({ call })}
          />
        ) : (
          <Lane label="Start-up" value={formatMs(axis.now)}>
            <span
              className="bar"
              data-tone={running ? 'active' : 'bad'}
              style={{ width: `${axis.at(axis.now)}%` }}
            />
          </Lane>
        )}
        <div className="lanes">
          <LivenessLane pings={pings} axis={axis} />
          <StderrLane lines={stderr} axis={axis} onOpen={() => onChoose('stderr')} />
          <ResourceLanes samples={resources} axis={axis} />
        </div>
        {firstCall !== undefined && (
          <label
            className="startup-toggle"
            title={`Also show the ${formatMs(firstCall)} before the first call`}
          >
            <input type="checkbox" checked={whole} onChange={() => setWhole(!whole)} />
            Start-up
          </label>
        )}
      </div>
    </section>
  );
}

function groupByOutcome(calls: CallRecord[]): { outcome: CallOutcome; members: CallRecord[] }[] {
  return (Object.keys(OUTCOMES) as CallOutcome[])
    .map((outcome) => ({ outcome, members: calls.filter((call) => call.outcome === outcome) }))
    .filter(({ members }) => members.length > 0);
}

function Deadlines({
  axis,
  start,
  request,
}: { axis: Axis; start: number } & Pick<ProbeRun, 'request'>): ReactNode {
  const threshold = start + request.hangThresholdMs;
  const giveUp = threshold + request.gracePeriodMs;
  const crowded = axis.at(giveUp) - axis.at(threshold) < LABEL_WIDTH;
  return (
    <>
      {threshold <= axis.to && (
        <span className="deadline" data-tone="warn" style={{ left: `${axis.at(threshold)}%` }}>
          <span>threshold {formatMs(request.hangThresholdMs)}</span>
        </span>
      )}
      {giveUp <= axis.to && (
        <span className="deadline" data-tone="bad" style={{ left: `${axis.at(giveUp)}%` }}>
          {!crowded && <span>grace +{formatMs(request.gracePeriodMs)}</span>}
        </span>
      )}
    </>
  );
}
