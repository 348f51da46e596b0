import type { FileChoice, TextFile } from '../../shared/api/files.ts';
import { call } from '../api/client.ts';
import { hostInfo } from '../shell/store.ts';
import { askForPath } from './file-dialog.tsx';

// Files are those of the host's machine. Each function gives nothing if the user cancels, and rejects if the file fails.

/** Only the absolute path, for a handler that reads or writes the file itself. */
export function choosePath(choice: FileChoice): Promise<string | undefined> {
  return hostInfo().desktop ? call('files.choose', choice) : askForPath(choice);
}

export async function openFile(choice: Omit<FileChoice, 'purpose'>): Promise<TextFile | undefined> {
  const path = await choosePath({ ...choice, purpose: 'open' });
  return path === undefined ? undefined : call('files.read', { path });
}

/** Asks where, unless `path` says. Gives the path that was written. */
export async function saveFile(
  request: Omit<FileChoice, 'purpose'> & { text: string; path?: string },
): Promise<string | undefined> {
  const { text, path: known, ...choice } = request;
  const path = known ?? (await choosePath({ ...choice, purpose: 'save' }));
  if (path !== undefined) await call('files.write', { path, text });
  return path;
}
