import { create } from 'zustand';
import type { ErrorReport } from '../../shared/error-report.ts';
import { toErrorReport } from '../../shared/errors.ts';
import { REPORTS, type ReportFormat, type RunSummary } from '../../shared/runs.ts';
import { call } from '../api/client.ts';
import { forgetRun } from '../check/actions.ts';
import { fromStoredRun, type RunState } from '../run/run-state.ts';
import { navigate } from '../shell/store.ts';

const PAGE_SIZE = 100;

interface RunsState {
  runs?: RunSummary[];
  limit: number;
  listError?: ErrorReport;
  opened?: { id: string; run?: RunState; error?: ErrorReport };
}

export const useRuns = create<RunsState>(() => ({ limit: PAGE_SIZE }));

export async function refreshRuns(): Promise<void> {
  try {
    const runs = await call('runs.list', { limit: useRuns.getState().limit });
    useRuns.setState({ runs, listError: undefined });
  } catch (error) {
    useRuns.setState({ listError: toErrorReport(error) });
  }
}

export function showOlderRuns(): Promise<void> {
  useRuns.setState(({ limit }) => ({ limit: limit + PAGE_SIZE }));
  return refreshRuns();
}

/** Reads a run, or what is new in it while it is still going. */
export async function refreshRun(id: string): Promise<void> {
  const { opened } = useRuns.getState();
  const earlier = opened?.id === id ? opened.run : undefined;
  if (earlier && earlier.status !== 'running') return;
  try {
    const stored = await call('runs.get', { id, skipFrames: earlier?.frameCount });
    useRuns.setState({ opened: { id, run: fromStoredRun(stored, earlier) } });
  } catch (error) {
    useRuns.setState({ opened: { id, error: toErrorReport(error) } });
  }
}

export async function downloadRun(id: string, format: ReportFormat): Promise<void> {
  const report = await call('runs.export', { id, format });
  const link = document.createElement('a');
  link.href = URL.createObjectURL(new Blob([report], { type: 'application/octet-stream' }));
  link.download = `${id}.${REPORTS[format].extension}`;
  link.click();
  URL.revokeObjectURL(link.href);
}

export async function deleteRun(id: string): Promise<void> {
  await call('runs.delete', { id });
  forgetRun(id);
  await refreshRuns();
  navigate({ screen: 'runs' });
}
