import { type ReactNode, useMemo } from 'react';
import { type ChartedRun, chartsOverTime } from '../../../shared/run-charts.ts';
import { Charts } from './charts.tsx';

/** A window has less room than a report's page. */
const HEIGHT_SHARE = 0.7;

interface RunChartsProps {
  /** A `RunResult` will do. */
  run: ChartedRun;
  /** Drawn dashed under `run`, and read out as "was". */
  baseline?: ChartedRun;
  live?: boolean;
}

/** A run over time, as in its HTML report. One that ended within an interval has nothing to draw. */
export function RunCharts({ run, baseline, live }: RunChartsProps): ReactNode {
  const group = useMemo(() => {
    const { charts, ...overTime } = chartsOverTime(run, baseline);
    const lower = charts.map((chart) => ({ ...chart, height: Math.round(chart.height * HEIGHT_SHARE) }));
    return { ...overTime, charts: lower, live };
  }, [run, baseline, live]);
  return group.x.length < (live ? 1 : 2) ? null : <Charts group={group} />;
}
