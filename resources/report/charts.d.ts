import type UPlot from 'uplot';
import type { ChartGroup } from '../../shared/charts.ts';

export type Range = [from: number, to: number];

export interface Drawing {
  update(group: ChartGroup): void;
  /** Without a range, all of the axis. */
  zoom(range?: Range): void;
  /** Puts the cursor on a value of `x`. Without an index, takes it away. */
  point(index?: number): void;
  /** For when the theme has changed. */
  recolor(): void;
  destroy(): void;
}

export function drawCharts(
  library: typeof UPlot,
  parent: HTMLElement,
  group: ChartGroup,
  onZoom?: (range: Range | undefined) => void,
): Drawing;
