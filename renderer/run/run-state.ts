import type { CheckRequest } from '../../shared/check.ts';
import type { ErrorReport } from '../../shared/error-report.ts';
import type { Finding } from '../../shared/findings.ts';
import type { ProbeRequest } from '../../shared/jobs.ts';
import type { RunResult } from '../../shared/run-result.ts';
import type { RunStatus, StoredRun } from '../../shared/runs.ts';
import { isTapRequest, type StoredTapRequest } from '../../shared/tap.ts';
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

/** A check or a deadlock probe: the runs that the Check tab makes. */
export interface CheckRun extends RunState {
  request: CheckRequest | ProbeRequest;
}

export function isCheckOrProbe(run: RunState): run is CheckRun {
  return !('scenario' in run.request);
}

/** A run with a timeline. */
export interface TimedRun extends RunState {
  request: CheckRun['request'] | StoredTapRequest;
}

export function isTimed(run: RunState): run is TimedRun {
  return isCheckOrProbe(run) || isTapRequest(run.request);
}

export function isProbe(run: RunState): run is RunState & { request: ProbeRequest } {
  return 'tool' in run.request;
}

/** Those of its result, or until there is one those that have arrived. */
export function findingsOf({ result, trace }: RunState): Finding[] {
  return (result?.findings.length ? result.findings : trace.findings) ?? [];
}

/** It found no fault only because it could call no tool. */
export function isUntested(run: RunState): boolean {
  return run.status === 'passed' && findingsOf(run).some(({ kind }) => kind === 'tools-not-checked');
}

const NO_FRAMES: Pick<RunState, 'trace' | 'frameCount'> = {
  trace: { at_ms: 0, phase: 'starting', calls: [], pings: [], stderr: [], resources: [] },
  frameCount: 0,
};

export function startedRun<Request extends RunState['request']>(
  request: Request,
): RunState & { request: Request } {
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
    calls: latestOfEach(
      all.flatMap(({ calls }) => calls),
      ({ index }) => index,
    ),
    // Each session numbers its own.
    pings: latestOfEach(
      all.flatMap(({ pings }) => pings),
      ({ start_ms }) => start_ms,
    ),
    stderr: all.flatMap(({ stderr }) => stderr),
    resources: all.flatMap(({ resources }) => resources),
    // The same list until one begins, so that charts are not drawn again for nothing.
    phases: frames.some(({ phases }) => phases) ? all.flatMap(({ phases = [] }) => phases) : run.trace.phases,
    totals: last.totals,
    findings: all.flatMap(({ findings = [] }) => findings),
    experiments: all.findLast(({ experiments }) => experiments)?.experiments,
  };
  return { ...run, trace, frameCount: run.frameCount + frames.length };
}

function latestOfEach<T>(records: T[], key: (record: T) => number): T[] {
  const latest = new Map(records.map((record) => [key(record), record]));
  return [...latest.values()].sort((a, b) => key(a) - key(b));
}
