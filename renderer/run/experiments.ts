import type { ExperimentReport } from '../../shared/check.ts';
import type { IconName } from '../ui/icon.tsx';
import type { Tone } from '../ui/status-icon.tsx';
import type { RunState } from './run-state.ts';

export interface Look {
  label: string;
  icon: IconName;
  tone: Tone;
}

export interface Experiment extends Omit<ExperimentReport, 'status'> {
  status: ExperimentReport['status'] | 'stopped';
}

export const EXPERIMENT_LOOKS: Record<Experiment['status'], Look> = {
  waiting: { label: 'Waiting', icon: 'idle', tone: 'neutral' },
  running: { label: 'Running', icon: 'spinner', tone: 'active' },
  passed: { label: 'Passed', icon: 'passed', tone: 'good' },
  found: { label: 'Finding', icon: 'warning', tone: 'warn' },
  skipped: { label: 'Skipped', icon: 'stopped', tone: 'neutral' },
  stopped: { label: 'Unfinished', icon: 'stopped', tone: 'neutral' },
};

const OPEN = new Set<Experiment['status']>(['waiting', 'running', 'stopped']);

/** Empty unless the run is a check. */
export function experimentsOf({ result, trace, status }: RunState): Experiment[] {
  const reports = result?.check?.experiments ?? trace.experiments ?? [];
  if (status === 'running') return reports;
  return reports.map((report) => (OPEN.has(report.status) ? { ...report, status: 'stopped' } : report));
}

/** Such as `4 of 17`. */
export function progressOf(experiments: Experiment[]): string {
  return `${experiments.filter(({ status }) => !OPEN.has(status)).length} of ${experiments.length}`;
}
