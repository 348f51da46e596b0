import type { ReactNode } from 'react';
import type { CallRecord } from '../../../shared/timeline.ts';
import { formatMs } from '../../../shared/wording.ts';
import { outcomeOf } from '../outcomes.ts';
import type { TimedRun } from '../run-state.ts';
import type { Axis } from './axis.ts';
import { endOfPing } from './lanes.tsx';

/** A mark this near the cursor, as a share of the plot, is under it. */
const REACH = 0.0125;

interface ReadoutProps {
  run: TimedRun;
  axis: Axis;
  /** A share of the plot's width. */
  at: number;
  call: CallRecord | undefined;
}

/** The cursor's line, and what each row held at that moment. */
export function Readout({ run, axis, at, call }: ReadoutProps): ReactNode {
  const { trace } = run;
  const length = axis.to - axis.from;
  const ms = axis.from + at * length;
  const isUnder = (start: number, end: number): boolean =>
    ms >= start - REACH * length && ms <= end + REACH * length;
  const ping = trace.pings.findLast((each) => isUnder(each.start_ms, endOfPing(each, run, axis.now)));
  const line = trace.stderr.findLast(({ at_ms }) => isUnder(at_ms, at_ms));
  const sample = ms <= axis.now ? trace.resources.findLast(({ at_ms }) => at_ms <= ms) : undefined;
  const rows = {
    Call:
      call &&
      `${call.tool}, ${outcomeOf(call, run).label}, ${formatMs((call.end_ms ?? axis.now) - call.start_ms)}`,
    Liveness:
      ping &&
      (ping.end_ms === undefined ? 'not answered' : `answered in ${formatMs(ping.end_ms - ping.start_ms)}`),
    Stderr: line?.text,
    CPU: sample && `${Math.round(sample.cpu_pct)}%`,
    Memory: sample && `${Math.round(sample.rss_mb)} MB`,
  };
  return (
    <div className="timeline-cursor" style={{ left: `${at * 100}%` }}>
      <div className="timeline-readout" role="tooltip" data-side={at > 0.6 ? 'left' : 'right'}>
        <strong>{axis.label(ms)}</strong>
        {Object.entries(rows).map(
          ([label, value]) =>
            value && (
              <p key={label}>
                <span className="muted">{label}</span>
                <span className="truncate">{value}</span>
              </p>
            ),
        )}
      </div>
    </div>
  );
}
