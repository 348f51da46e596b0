import type { ReactNode } from 'react';

/** The body of a pane. With `fills`, its last child takes the rest of the room and scrolls by itself. */
export function Scroller({ fills, children }: { fills?: boolean; children: ReactNode }): ReactNode {
  return (
    <div className="console-scroller" data-fills={fills} tabIndex={fills ? undefined : 0}>
      {children}
    </div>
  );
}
