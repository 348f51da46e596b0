/** What `resources/report/charts.js` draws, in the HTML report and in the window. */

/** `null` is a gap: nothing was measured there. `undefined` is a place that only another line has a value for. */
export type Value = number | null | undefined;

export interface Limit {
  label: string;
  value: number;
  /** Not known until the run ends. */
  met?: boolean;
  /** The one place on the x axis where it holds. */
  at?: number;
}

interface Line {
  label: string;
  /** The name of a CSS variable. */
  color: string;
  values: Value[];
  /** The same measure in a run to compare with, which is drawn dashed. */
  before?: Value[];
}

export interface Chart {
  title: string;
  unit: string;
  height: number;
  lines: Line[];
  limits?: Limit[];
}

/** Charts that share their x axis, their cursor and their zoom. */
export interface ChartGroup {
  title: string;
  /** On the axis of `nines`, 1 is the 90th percentile and 2 the 99th. */
  axis: 'seconds' | 'nines';
  x: number[];
  /** Where the axis starts, if not at 0. */
  from?: number;
  /** More values are coming, so the captions show the latest. */
  live?: boolean;
  phases: { name: string; from: number; to: number }[];
  charts: Chart[];
}
