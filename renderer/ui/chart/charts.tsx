import 'uplot/dist/uPlot.min.css';
import '../../../resources/report/charts.css';
import './chart.css';
import { type KeyboardEvent, type ReactNode, useEffect, useEffectEvent, useRef, useState } from 'react';
import UPlot from 'uplot';
import { type Drawing, drawCharts, type Range } from '../../../resources/report/charts.js';
import type { ChartGroup } from '../../../shared/charts.ts';
import { Button } from '../button.tsx';
import { useTheme } from '../theme.ts';

const HELP = 'Drag to zoom. The arrow keys move the cursor, + zooms in on it, and Escape shows everything.';

/** Charts under one cursor. A new `group` updates them in place, and keeps the zoom. */
export function Charts({ group }: { group: ChartGroup }): ReactNode {
  const parent = useRef<HTMLDivElement>(null);
  const drawing = useRef<Drawing>(undefined);
  const cursor = useRef<number>(undefined);
  const [range, setRange] = useState<Range>();

  const draw = useEffectEvent((element: HTMLElement) => drawCharts(UPlot, element, group, setRange));
  useEffect(() => {
    drawing.current = parent.current ? draw(parent.current) : undefined;
    return () => drawing.current?.destroy();
  }, []);
  useEffect(() => drawing.current?.update(group), [group]);
  useEffect(() => useTheme.subscribe(() => drawing.current?.recolor()), []);

  const onKeyDown = (event: KeyboardEvent): void => {
    const { x } = group;
    const [from, to] = range ?? [group.from ?? 0, x.at(-1) ?? 0];
    const [first, last] = [x.findIndex((at) => at >= from), x.findLastIndex((at) => at <= to)];
    const index = cursor.current ?? last;
    const step = event.shiftKey ? 10 : 1;
    const moves: Record<string, number> = {
      ArrowLeft: index - step,
      ArrowRight: index + step,
      Home: first,
      End: last,
    };
    const moved = moves[event.key];
    const centre = x[index] ?? to;
    if (moved !== undefined) cursor.current = Math.min(Math.max(moved, first), last);
    else if (event.key === '+') drawing.current?.zoom([(from + centre) / 2, (to + centre) / 2]);
    else if (event.key === 'Escape') drawing.current?.zoom();
    else return;
    event.preventDefault();
    // A zoom takes effect in a microtask.
    queueMicrotask(() => drawing.current?.point(cursor.current));
  };

  return (
    <section className="chart-group" aria-label={group.title}>
      <div
        ref={parent}
        className="charts"
        role="application"
        aria-label={HELP}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keys move its cursor.
        tabIndex={0}
        onKeyDown={onKeyDown}
        onBlur={() => drawing.current?.point()}
      />
      {range && <Button onClick={() => drawing.current?.zoom()}>Reset zoom</Button>}
    </section>
  );
}
