import type { ReactNode } from 'react';

/** A part of the inspector that may scroll, and so takes the focus. */
export function Pane({ flush, children }: { flush?: boolean; children: ReactNode }): ReactNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <div className={flush ? 'pane flush' : 'pane'} tabIndex={0}>
      {children}
    </div>
  );
}
