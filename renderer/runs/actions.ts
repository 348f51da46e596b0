import { REPORTS, type ReportFormat } from '../../shared/runs.ts';
import { countOf } from '../../shared/wording.ts';
import { call } from '../api/client.ts';
import { forgetRun } from '../check/actions.ts';
import { navigate } from '../shell/store.ts';
import { confirm } from '../ui/dialog.tsx';
import { saveFile } from '../ui/files.ts';
import { applyChanges } from './store.ts';

/** A route names two runs as Git names a range: `baseline..current`. */
export const RANGE = '..';

export function openRuns(...ids: [] | [id: string] | [baseline: string, current: string]): void {
  navigate({ screen: 'runs', runId: ids.join(RANGE) || undefined });
}

/** Gives the path that was written, unless the user cancels. */
export async function exportRun(id: string, format: ReportFormat): Promise<string | undefined> {
  const { label, extension } = REPORTS[format];
  return saveFile({
    title: `Export as ${label}`,
    extensions: [extension],
    suggested: `${id}.${extension}`,
    text: await call('runs.export', { id, format }),
  });
}

/** Asks first, and says whether they were deleted. */
export async function deleteRuns(ids: string[]): Promise<boolean> {
  const agreed = await confirm({
    title: ids.length === 1 ? 'Delete this run?' : `Delete ${countOf(ids.length, 'run')}?`,
    message: 'This cannot be undone. Reports that were written to files stay.',
    action: 'Delete',
  });
  if (!agreed) return false;
  await call('runs.delete', { ids });
  applyChanges({ runs: [], deleted: ids });
  for (const id of ids) forgetRun(id);
  return true;
}
