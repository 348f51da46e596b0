import { countOf, someOf } from '../../shared/wording.ts';
import { call } from '../api/client.ts';
import { confirm } from '../ui/dialog.tsx';
import { choosePath, saveFile } from '../ui/files.ts';
import { toCase, toDraft } from './case-draft.ts';
import { act, changeCases, finishedCases } from './cases.ts';
import { goldenOf, updateGolden } from './store.ts';

const JSON_FILE = { extensions: ['json'] };

/** Adds a file's cases. One with the id of a case that is here takes its place, if the user agrees. */
export function importCases(serverId: string): Promise<void> {
  return act(serverId, async () => {
    const path = await choosePath({ purpose: 'open', title: 'Import cases', ...JSON_FILE });
    if (path === undefined) return;
    const imported = (await call('golden.import', { path })).map(toDraft);
    const byId = new Map(imported.map((draft) => [draft.id, draft]));
    const { cases: present } = goldenOf(serverId);
    const differing = present.filter(
      (draft) => JSON.stringify(toCase(draft)) !== JSON.stringify(toCase(byId.get(draft.id) ?? draft)),
    );
    const question = {
      title: `Replace ${countOf(differing.length, 'case')}?`,
      message: `The file has another version of ${someOf(differing.map(({ id }) => id))}.`,
      action: 'Replace',
    };
    if (differing.length > 0 && !(await confirm(question))) return;
    changeCases(serverId, {
      cases: [...new Set([...present.map((draft) => byId.get(draft.id) ?? draft), ...imported])],
      selectedKey: imported[0]?.key,
      casesFile: path,
      note: `Imported ${countOf(imported.length, 'case')}.`,
    });
  });
}

export function exportCases(serverId: string): Promise<void> {
  return act(serverId, async () => {
    const cases = finishedCases(serverId);
    const suggested = goldenOf(serverId).casesFile ?? 'cases.json';
    const path =
      cases && (await choosePath({ purpose: 'save', title: 'Export the cases', suggested, ...JSON_FILE }));
    if (!cases || path === undefined) return;
    await call('golden.export', { path, cases });
    const withheld = goldenOf(serverId).withheld.map(({ name }) => name);
    const without = withheld.length > 0 ? `, with no value for ${someOf(withheld)},` : '';
    updateGolden(serverId, { casesFile: path, note: `Saved${without} to ${path}` });
  });
}

export function exportResult(serverId: string): Promise<void> {
  return act(serverId, async () => {
    const text = `${JSON.stringify(goldenOf(serverId).outcome?.result, null, 2)}\n`;
    const path = await saveFile({ title: 'Export the result', suggested: 'golden.json', text, ...JSON_FILE });
    if (path !== undefined) updateGolden(serverId, { note: `Saved ${path}` });
  });
}
