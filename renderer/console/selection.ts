import type { ConsoleCall, Entry, ListName } from '../../shared/console.ts';
import { toValues } from './form/draft.ts';
import { fieldsOf } from './form/fields.ts';
import { consoleOf, keyOf, setDraft, updateConsole, useConsole } from './store.ts';

const LIST_OF: Record<Entry['kind'], ListName> = {
  tool: 'tools',
  resource: 'resources',
  template: 'resources',
  prompt: 'prompts',
};

/** The chosen entry of the list on show, or else its first. */
export function useEntry(serverId: string): Entry | undefined {
  const chosen = useConsole(serverId, 'entry');
  const entries = useConsole(serverId, useConsole(serverId, 'list'))?.entries ?? [];
  return entries.find((entry) => chosen && keyOf(entry) === keyOf(chosen)) ?? entries[0];
}

/** The chosen call, or else the latest. */
export function useShownCall(serverId: string): ConsoleCall | undefined {
  const shown = useConsole(serverId, 'shownCall');
  const calls = useConsole(serverId, 'calls');
  return calls.find(({ id }) => id === shown) ?? calls[0];
}

/** Puts these arguments in the form or the editor, whichever is in use. */
export function fillIn(serverId: string, entry: Entry, args: string): void {
  const inEditor = typeof consoleOf(serverId).drafts[keyOf(entry)] === 'string';
  setDraft(serverId, entry, inEditor ? args : toValues(args, fieldsOf(entry.inputSchema)));
}

export function editAgain(serverId: string, call: ConsoleCall): void {
  const list = LIST_OF[call.kind];
  const entry = consoleOf(serverId)[list]?.entries.find((each) => keyOf(each) === keyOf(call));
  if (!entry) return;
  updateConsole(serverId, { list, entry });
  fillIn(serverId, entry, call.args);
}
