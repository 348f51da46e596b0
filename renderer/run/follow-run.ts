import type { RunEvent } from '../../shared/api/runs.ts';
import { toErrorReport, WorkbenchError } from '../../shared/errors.ts';
import type { RunResult } from '../../shared/run-result.ts';
import { statusOf } from '../../shared/runs.ts';
import type { Frame } from '../../shared/timeline.ts';
import { notify } from '../shell/store.ts';
import type { MeasuredRun } from './measures.tsx';
import { withFrames } from './run-state.ts';

export interface RunFollower {
  onEvent(event: RunEvent): void;
  finish(result: RunResult): void;
  fail(error: unknown): void;
}

/** Shows a run that has begun, and again as its events and its end arrive. */
export function runFollower<Run extends MeasuredRun>(started: Run, show: (run: Run) => void): RunFollower {
  let run = started;
  const waiting: Frame[] = [];

  function update(change: Partial<MeasuredRun> = {}): void {
    const frames = waiting.splice(0);
    const points = frames.flatMap(({ point }) => point ?? []);
    const series = points.length > 0 ? [...(run.series ?? []), ...points] : run.series;
    run = { ...withFrames(run, frames), series, ...change };
    show(run);
  }

  show(run);
  return {
    onEvent(event) {
      if ('runId' in event) update({ id: event.runId });
      else if ('unsaved' in event) notify(new WorkbenchError(event.unsaved));
      // After a reload thousands arrive at once, and are shown once. The run's end may have shown them since.
      else if (waiting.push(event.frame) === 1) requestAnimationFrame(() => waiting.length > 0 && update());
    },
    finish: (result) => update({ result, status: statusOf(result) }),
    fail: (error) => update({ failure: toErrorReport(error), status: 'error' }),
  };
}
