import type { ReactNode } from 'react';
import { Group, Panel, Separator, useDefaultLayout } from 'react-resizable-panels';

const MIN_SIDE_PX = 120;

interface SplitPaneProps {
  /** Its sizes are remembered under this name. */
  id: string;
  /** `row` is side by side, and `column` one above the other. */
  direction?: 'row' | 'column';
  /** The first side's share at the start, in percent. */
  initial?: number;
  children: [ReactNode, ReactNode];
}

/** Fills a flex parent. Each side is a flex column that scrolls, and the arrow keys move the divider. */
export function SplitPane({ id, direction = 'row', initial = 50, children }: SplitPaneProps): ReactNode {
  const { defaultLayout, onLayoutChanged } = useDefaultLayout({ id });
  return (
    <Group
      className="split"
      orientation={direction === 'row' ? 'horizontal' : 'vertical'}
      defaultLayout={defaultLayout}
      onLayoutChanged={onLayoutChanged}
    >
      <Panel id={`${id}-first`} className="split-side" defaultSize={`${initial}%`} minSize={MIN_SIDE_PX}>
        {children[0]}
      </Panel>
      <Separator className="split-handle" aria-label="Resize" />
      <Panel id={`${id}-second`} className="split-side" minSize={MIN_SIDE_PX}>
        {children[1]}
      </Panel>
    </Group>
  );
}
