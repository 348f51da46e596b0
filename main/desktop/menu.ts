import { EventEmitter, once } from 'node:events';
import { BrowserWindow, Menu, type MenuItemConstructorOptions } from 'electron';
import { WINDOW_SHORTCUTS, type WindowCommand } from '../../shared/window-commands.ts';

const MAC = process.platform === 'darwin';
const SEPARATOR = { type: 'separator' } as const;
const picks = new EventEmitter<{ command: [string] }>();

export async function watchMenu(onCommand: (title: string) => void, signal: AbortSignal): Promise<void> {
  picks.on('command', onCommand);
  await once(signal, 'abort');
  picks.off('command', onCommand);
}

function commands(...titles: WindowCommand[]): MenuItemConstructorOptions[] {
  return titles.map((title) => ({
    label: title,
    accelerator: WINDOW_SHORTCUTS[title]?.replace('Mod', 'CommandOrControl'),
    // The page binds the keys, as it does in a browser.
    registerAccelerator: false,
    click: () => picks.emit('command', title),
  }));
}

function historyStep(
  label: string,
  step: 'goBack' | 'goForward',
  accelerator: string,
): MenuItemConstructorOptions {
  const click = (): void => BrowserWindow.getAllWindows()[0]?.webContents.navigationHistory[step]();
  return { label, accelerator, click };
}

export function installMenu(): void {
  const template: MenuItemConstructorOptions[] = [
    ...(MAC ? [{ role: 'appMenu' } as const] : []),
    {
      label: '&File',
      submenu: [...commands('Add a server', 'Run the demo'), SEPARATOR, { role: MAC ? 'close' : 'quit' }],
    },
    { role: 'editMenu' },
    {
      label: '&View',
      submenu: [
        ...commands('Command palette'),
        {
          label: 'Theme',
          submenu: commands('Use the system theme', 'Use the light theme', 'Use the dark theme'),
        },
        SEPARATOR,
        { role: 'resetZoom' },
        { role: 'zoomIn' },
        { role: 'zoomOut' },
        { role: 'togglefullscreen' },
        SEPARATOR,
        { role: 'reload' },
        { role: 'toggleDevTools' },
      ],
    },
    {
      label: '&Go',
      submenu: [
        historyStep('Back', 'goBack', MAC ? 'Command+[' : 'Alt+Left'),
        historyStep('Forward', 'goForward', MAC ? 'Command+]' : 'Alt+Right'),
        SEPARATOR,
        ...commands('Check', 'Console', 'Load', 'Contract', 'Golden'),
        SEPARATOR,
        ...commands('Runs', 'Simulator'),
      ],
    },
    { role: 'windowMenu' },
  ];
  Menu.setApplicationMenu(Menu.buildFromTemplate(template));
}
