import type { ErrorReport } from '../../shared/error-report.ts';
import type { ProbeRequest } from '../../shared/jobs.ts';
import type { RunResult } from '../../shared/run-result.ts';
import type { RunStatus, StoredRun } from '../../shared/runs.ts';
import type { Frame } from '../../shared/timeline.ts';

/** A run as the page knows it, whether it is live or read from the store. */
export interface RunState {
  id?: string;
  status: RunStatus;
  started_at: string;
  /** With its secrets if this page made the run, and redacted if it was read from the store. */
  request: StoredRun['request'];
  /** Every frame so far, merged into one. */
  trace: Frame;
  frameCount: number;
  result?: RunResult;
  /** Why the host refused the request. Such a run was never stored. */
  failure?: ErrorReport;
}

/** The only kind of run that the window can make, and whose every call is kept. */
export interface ProbeRun extends RunState {
  request: ProbeRequest;
}

export function isProbe(run: RunState): run is ProbeRun {
  return !('scenario' in run.request);
}

const NO_FRAMES: Pick<RunState, 'trace' | 'frameCount'> = {
  trace: { at_ms: 0, phase: 'starting', calls: [], pings: [], stderr: [], resources: [] },
  frameCount: 0,
};

export function startedRun(request: ProbeRequest): ProbeRun {
  return { ...NO_FRAMES, status: 'running', started_at: new Date().toISOString(), request };
}

/** With `earlier`, the stored run holds only the frames that came since. */
export function fromStoredRun({ frames, ...stored }: StoredRun, earlier?: RunState): RunState {
  return withFrames({ ...NO_FRAMES, ...earlier, ...stored }, frames);
}

export function withFrames<Run extends RunState>(run: Run, frames: Frame[]): Run {
  const last = frames.at(-1);
  if (!last) return run;
  const all = [run.trace, ...frames];
  const trace: Frame = {
    at_ms: last.at_ms,
    phase: last.phase,
    calls: latestByIndex(all.flatMap(({ calls }) => calls)),
    pings: latestByIndex(all.flatMap(({ pings }) => pings)),
    stderr: all.flatMap(({ stderr }) => stderr),
    resources: all.flatMap(({ resources }) => resources),
    totals: last.totals,
  };
  return { ...run, trace, frameCount: run.frameCount + frames.length };
}

function latestByIndex<T extends { index: number }>(records: T[]): T[] {
  const latest = new Map(records.map((record) => [record.index, record]));
  return [...latest.values()].sort((a, b) => a.index - b.index);
}
