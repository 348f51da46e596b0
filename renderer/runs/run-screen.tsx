import './runs.css';
import { lazy, type ReactNode } from 'react';
import { RANGE } from './actions.ts';
import { OpenedRun } from './opened-run.tsx';

const ComparedRuns = lazy(() => import('./compared-runs.tsx'));

export function RunScreen({ id }: { id: string }): ReactNode {
  const [baseline = id, current] = id.split(RANGE);
  return current ? <ComparedRuns baseline={baseline} current={current} /> : <OpenedRun id={id} />;
}
