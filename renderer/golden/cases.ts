import { toErrorReport } from '../../shared/errors.ts';
import type { GoldenCase } from '../../shared/golden.ts';
import { call } from '../api/client.ts';
import { markUnsaved } from '../shell/unsaved.ts';
import { confirm } from '../ui/dialog.tsx';
import { type CaseDraft, errorsIn, freeId, toCase, toDraft } from './case-draft.ts';
import { toSettingsDraft } from './settings-draft.ts';
import { type GoldenState, goldenOf, updateGolden } from './store.ts';

/** The servers whose cases are on their way to the store. */
const saving = new Set<string>();

export function showError(serverId: string, error: unknown): void {
  updateGolden(serverId, { error: toErrorReport(error) });
}

/** Clears what the action before it came to, and shows why this one fails. */
export function act(serverId: string, action: () => Promise<void>): Promise<void> {
  updateGolden(serverId, { note: undefined, error: undefined });
  return action().catch((error) => showError(serverId, error));
}

/** Reads what was saved, once. Until that has worked, an edit would overwrite it. */
export async function openGolden(serverId: string): Promise<void> {
  if (goldenOf(serverId).defaultUrl) return;
  const { cases, settings, ...work } = await call('golden.open', { serverId });
  if (goldenOf(serverId).defaultUrl) return;
  const drafts = cases.map(toDraft);
  updateGolden(serverId, {
    ...work,
    cases: drafts,
    selectedKey: drafts[0]?.key,
    settings: toSettingsDraft(settings),
  });
}

export function changeCases(serverId: string, change: Partial<GoldenState> & { cases: CaseDraft[] }): void {
  updateGolden(serverId, { note: undefined, ...change });
  void saveCases(serverId);
}

/** One save at a time, and then another if there were edits meanwhile. */
export async function saveCases(serverId: string): Promise<void> {
  if (saving.has(serverId) || !goldenOf(serverId).defaultUrl) return;
  const mark = (unsaved: boolean): void => markUnsaved(serverId, 'the golden cases', unsaved);
  saving.add(serverId);
  mark(true);
  try {
    let saved: CaseDraft[];
    do {
      saved = goldenOf(serverId).cases;
      updateGolden(serverId, await call('golden.saveCases', { serverId, cases: saved.map(toCase) }));
    } while (saved !== goldenOf(serverId).cases);
    mark(false);
  } catch (error) {
    showError(serverId, error);
  } finally {
    saving.delete(serverId);
  }
}

export function addCase(serverId: string, start: Partial<GoldenCase> = {}): void {
  const { cases } = goldenOf(serverId);
  const draft = toDraft({
    id: freeId(start.expectTool ?? 'case', cases),
    prompt: '',
    expectTool: '',
    ...start,
  });
  changeCases(serverId, {
    cases: [...cases, draft],
    selectedKey: draft.key,
    newKey: draft.key,
    pane: 'case',
  });
}

export function editCase(serverId: string, key: number, change: Partial<CaseDraft>): void {
  const cases = goldenOf(serverId).cases.map((draft) =>
    draft.key === key ? { ...draft, ...change } : draft,
  );
  changeCases(serverId, { cases });
}

export async function deleteCase(serverId: string, { key, id }: CaseDraft): Promise<void> {
  if (!(await confirm({ title: `Delete ${id || 'this case'}?`, action: 'Delete' }))) return;
  const index = goldenOf(serverId).cases.findIndex((draft) => draft.key === key);
  const cases = goldenOf(serverId).cases.filter((draft) => draft.key !== key);
  changeCases(serverId, { cases, selectedKey: (cases[index] ?? cases.at(-1))?.key });
}

/** All the cases, or nothing if one is unfinished, which is then shown. */
export function finishedCases(serverId: string): GoldenCase[] | undefined {
  const { cases } = goldenOf(serverId);
  const [selectedKey] = errorsIn(cases).keys();
  if (selectedKey === undefined) return cases.length > 0 ? cases.map(toCase) : undefined;
  updateGolden(serverId, {
    selectedKey,
    newKey: undefined,
    pane: 'case',
    note: 'Finish or delete this case first.',
  });
  return undefined;
}
