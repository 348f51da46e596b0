import type { ReactNode } from 'react';
import type { StderrLine } from '../../../shared/timeline.ts';
import { countOf, formatMs } from '../../../shared/wording.ts';

const MOST_LINES = 1_000;

export function StderrLog({ lines }: { lines: StderrLine[] }): ReactNode {
  if (lines.length === 0) return <p className="pane muted">Nothing was read from the server's stderr.</p>;
  const skipped = Math.max(lines.length - MOST_LINES, 0);
  const shown = lines.slice(skipped).map((line, offset) => ({ ...line, number: skipped + offset }));
  return (
    <section className="stderr-log" aria-label="Stderr">
      {skipped > 0 && <p className="muted">{countOf(skipped, 'earlier line')} not shown</p>}
      {shown.map(({ number, at_ms, text }) => (
        <p key={number}>
          <span className="muted" title="Since the server started">
            {formatMs(at_ms)}
          </span>
          <span>{text}</span>
        </p>
      ))}
    </section>
  );
}
