import { type KeyboardEvent, type ReactNode, useEffect, useId, useRef, useState } from 'react';
import type { Finding } from '../../../shared/findings.ts';
import type { CallRecord } from '../../../shared/timeline.ts';
import { formatMs } from '../../../shared/wording.ts';
import { OUTCOMES, outcomeLabel } from '../outcomes.ts';
import { shortPlace } from '../paths.ts';
import { placeOf } from '../selection.ts';
import { type Axis, extent, isInView } from './axis.ts';

/** More calls than this get denser rows, and a filter. */
export const ROOMY_ROWS = 7;
const ROOMY_ROW_PX = 20;
const VIEWPORT_PX = 140;
const DENSE_ROW_PX = 16;
const SPARE_ROWS = 10;

interface CallListProps {
  calls: CallRecord[];
  findings: Finding[];
  axis: Axis;
  /** Name each row by its tool, and not by its number. */
  byTool: boolean;
  slowAfterMs: number;
  selected: number | undefined;
  onSelect(index: number): void;
  onZoom(call: CallRecord): void;
}

/** A bar a call. Only the rows in view exist, so ten thousand calls cost what twenty do. */
export function CallList({
  calls,
  findings,
  axis,
  byTool,
  slowAfterMs,
  selected,
  onSelect,
  onZoom,
}: CallListProps): ReactNode {
  const id = useId();
  const viewport = useRef<HTMLDivElement>(null);
  const [scrollTop, setScrollTop] = useState(0);
  const rowPx = calls.length <= ROOMY_ROWS ? ROOMY_ROW_PX : DENSE_ROW_PX;
  const pageRows = Math.ceil(VIEWPORT_PX / rowPx);
  const first = Math.max(Math.floor(scrollTop / rowPx) - SPARE_ROWS, 0);
  const position = calls.findIndex(({ index }) => index === selected);

  useEffect(() => {
    const list = viewport.current;
    if (!list || position === -1) return;
    const top = position * rowPx;
    list.scrollTop = Math.min(Math.max(list.scrollTop, top + rowPx - list.clientHeight), top);
  }, [position, rowPx]);

  function move(event: KeyboardEvent): void {
    const current = calls[position];
    if (event.key === 'Enter' && current && !event.ctrlKey && !event.metaKey) onZoom(current);
    const steps: Record<string, number> = {
      ArrowDown: 1,
      ArrowUp: -1,
      PageDown: pageRows,
      PageUp: -pageRows,
      Home: -calls.length,
      End: calls.length,
    };
    const step = steps[event.key];
    const next = step && calls[Math.min(Math.max(position + step, 0), calls.length - 1)];
    if (!next) return;
    event.preventDefault();
    onSelect(next.index);
  }

  return (
    <div
      ref={viewport}
      className="call-list"
      role="listbox"
      aria-label="Calls"
      aria-activedescendant={position === -1 ? undefined : `${id}-${selected}`}
      tabIndex={0}
      style={{ maxHeight: VIEWPORT_PX }}
      onScroll={({ currentTarget }) => setScrollTop(currentTarget.scrollTop)}
      onKeyDown={move}
    >
      <div style={{ height: calls.length * rowPx, paddingTop: first * rowPx }}>
        {calls.slice(first, first + pageRows + 2 * SPARE_ROWS).map((call, offset) => {
          const { tone } = OUTCOMES[call.outcome];
          const label = outcomeLabel(call);
          const elapsed = Math.max((call.end_ms ?? axis.now) - call.start_ms, 0);
          const overdue = call.outcome === 'pending' && elapsed > slowAfterMs;
          const location = call.outcome === 'deadlock' && placeOf(call, findings);
          return (
            // biome-ignore lint/a11y/useFocusableInteractive: the list keeps the focus and names its active option
            // biome-ignore lint/a11y/useKeyWithClickEvents: the list handles the keys
            <div
              key={call.index}
              id={`${id}-${call.index}`}
              className="timeline-row call"
              role="option"
              aria-label={`Call ${call.index}${byTool ? ` to ${call.tool}` : ''}, ${label}`}
              data-call={call.index}
              aria-selected={call.index === selected}
              aria-posinset={first + offset + 1}
              aria-setsize={calls.length}
              style={{ height: rowPx }}
              onClick={() => onSelect(call.index)}
              onDoubleClick={() => onZoom(call)}
            >
              <span className="row-label truncate">{byTool ? call.tool : `Call ${call.index}`}</span>
              <span className="plot">
                {isInView(axis, call.start_ms, call.end_ms) && (
                  <span
                    className={`bar ${call.outcome}`}
                    data-tone={overdue ? 'warn' : tone}
                    style={extent(axis, call.start_ms, call.end_ms)}
                  >
                    {location && <span>{`${location.function}  ${shortPlace(location)}`}</span>}
                  </span>
                )}
              </span>
              <span className="row-value">
                {call.outcome === 'deadlock' || call.outcome === 'error' ? label : formatMs(elapsed)}
              </span>
            </div>
          );
        })}
      </div>
    </div>
  );
}
