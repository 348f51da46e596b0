import { resolve } from 'node:path';
import { BrowserWindow, dialog } from 'electron';
import type { FileChoice } from '../../shared/api/files.ts';

export async function chooseFile(choice: FileChoice): Promise<string | undefined> {
  const { purpose, title, extensions, suggested = '' } = choice;
  const window = BrowserWindow.getAllWindows()[0] as BrowserWindow;
  const filters = extensions && [
    { name: extensions.join(', ').toUpperCase(), extensions },
    { name: 'All files', extensions: ['*'] },
  ];
  const options = { title, filters, defaultPath: resolve(suggested) };
  if (purpose === 'save') return (await dialog.showSaveDialog(window, options)).filePath || undefined;
  const kind = purpose === 'open' ? 'openFile' : 'openDirectory';
  return (await dialog.showOpenDialog(window, { ...options, properties: [kind] })).filePaths[0];
}

/** Blocks, because Electron needs the answer before its event returns. */
export function agreesToDiscard(window: BrowserWindow): boolean {
  const pressed = dialog.showMessageBoxSync(window, {
    type: 'warning',
    message: 'Discard your unsaved edits?',
    detail: 'They are lost if the window closes or reloads.',
    buttons: ['Keep editing', 'Discard'],
    defaultId: 0,
    cancelId: 0,
  });
  return pressed === 1;
}
