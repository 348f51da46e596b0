import type { TextFile } from '../../shared/api/files.ts';
import { toErrorReport } from '../../shared/errors.ts';
import { call } from '../api/client.ts';
import { findServer, type Server } from '../servers/store.ts';
import { notify } from '../shell/store.ts';
import { confirm } from '../ui/dialog.tsx';
import { openFile, saveFile } from '../ui/files.ts';
import { withEndingsOf, withLineFeeds } from './line-endings.ts';
import { isEdited, tabOf, textOf, updateTab } from './store.ts';

export const DEFAULT_FILE = 'bench.toml';
const extensions = ['toml'];

/** Opens the file that the server had last, unless the tab has a text by then. */
export async function recallFile(serverId: string): Promise<void> {
  if (tabOf(serverId).ready) return;
  const file = await call('load.recall', { serverId })
    .then((path) => (path ? call('files.read', { path }) : undefined))
    .catch((error: unknown) => {
      notify(error);
      void remember(serverId, undefined);
      return undefined;
    });
  if (file && !tabOf(serverId).ready) showFile(serverId, file);
  updateTab(serverId, { ready: true });
}

export async function openConfig(serverId: string): Promise<void> {
  if (!(await mayDiscard(serverId))) return;
  const file = await openFile({ title: 'Open a config', extensions, suggested: tabOf(serverId).file?.path });
  if (!file) return;
  showFile(serverId, file);
  await remember(serverId, file.path);
}

/** Puts a text that has no file in the editor. The file that was open stays as it is. */
export async function startConfig(serverId: string, text: string): Promise<void> {
  if (!(await mayDiscard(serverId))) return;
  updateTab(serverId, { ready: true, text, unedited: text, file: undefined, onDisk: undefined });
  await remember(serverId, undefined);
}

export async function saveConfig(server: Server, { askWhere = false } = {}): Promise<void> {
  const { id } = server;
  const { file } = tabOf(id);
  const known = askWhere ? undefined : file;
  if (known && !(await mayOverwrite(id, known))) return;
  const edited = textOf(server);
  const text = withEndingsOf(file?.text ?? '', edited);
  const suggested = file?.path ?? DEFAULT_FILE;
  const path = await saveFile({ title: 'Save the config', extensions, suggested, path: known?.path, text });
  if (!path) return;
  updateTab(id, {
    text: tabOf(id).text ?? edited,
    unedited: edited,
    file: { path, text },
    onDisk: undefined,
  });
  await remember(id, path);
}

/** An editor with no edits follows its file. One with edits keeps them, and tells of the change. */
export async function compareWithDisk(serverId: string): Promise<void> {
  const { file } = tabOf(serverId);
  if (!file) return;
  const onDisk = await call('files.read', { path: file.path }).catch(toErrorReport);
  const tab = tabOf(serverId);
  if (tab.file !== file) return;
  if (!('text' in onDisk)) updateTab(serverId, { onDisk });
  else if (onDisk.text === file.text) updateTab(serverId, { onDisk: undefined });
  else if (isEdited(tab)) updateTab(serverId, { onDisk });
  else showFile(serverId, onDisk);
}

export function showFile(serverId: string, file: TextFile): void {
  const text = withLineFeeds(file.text);
  const [tab, server] = [tabOf(serverId), findServer(serverId)];
  // Run must wait until the screen says which server this text would start.
  const review = server && text === textOf(server) ? tab.review : undefined;
  updateTab(serverId, { ready: true, text, unedited: text, file, review, onDisk: undefined });
}

async function mayDiscard(serverId: string): Promise<boolean> {
  if (!isEdited(tabOf(serverId))) return true;
  const message = 'The load config has edits that are not saved.';
  return confirm({ title: 'Discard your edits?', message, action: 'Discard' });
}

async function mayOverwrite(serverId: string, { path, text }: TextFile): Promise<boolean> {
  await compareWithDisk(serverId);
  const { onDisk } = tabOf(serverId);
  const risks = [
    onDisk && 'text' in onDisk && 'has changed on disk since it was opened, and those changes will be lost',
    text.includes('\uFFFD') && 'is not UTF-8, and the characters that could not be read will be lost',
  ];
  const risk = risks.find(Boolean);
  return !risk || confirm({ title: 'Overwrite the file?', message: `${path} ${risk}.`, action: 'Overwrite' });
}

function remember(serverId: string, path: string | undefined): Promise<void> {
  return call('load.remember', { serverId, path }).catch(notify);
}
