import { app, dialog, Menu } from 'electron';
import { shellEnv } from 'shell-env';
import { messageOf } from '../../shared/errors.ts';
import { LAUNCHER_PID_VARIABLE } from '../workbench/window/electron-binary.ts';
import { WindowApi } from '../workbench/window/window-api.ts';
import { chooseFile } from './dialogs.ts';
import { registerPageScheme, servePage } from './page-protocol.ts';
import { startUtilityProcessJob } from './utility-process-job.ts';
import { watchProcess } from './watch-process.ts';
import { openWindow } from './window.ts';

const api = new WindowApi(startUtilityProcessJob, { chooseFile });

async function start(): Promise<void> {
  const launcherPid = process.env[LAUNCHER_PID_VARIABLE];
  delete process.env[LAUNCHER_PID_VARIABLE];
  // From a terminal the PATH is already the user's, with any virtual environment. From a dock it is not.
  if (launcherPid) watchProcess(Number(launcherPid), () => app.quit());
  else process.env.PATH = (await shellEnv()).PATH ?? process.env.PATH;

  await app.whenReady();
  Menu.setApplicationMenu(
    Menu.buildFromTemplate([
      { role: process.platform === 'darwin' ? 'appMenu' : 'fileMenu' },
      { role: 'editMenu' },
      { role: 'viewMenu' },
      { role: 'windowMenu' },
    ]),
  );
  servePage();
  await openWindow(api);
}

registerPageScheme();
app.on('window-all-closed', () => app.quit());
// Electron would end the utility processes at once, before they have stopped their servers.
app.on('will-quit', (event) => {
  event.preventDefault();
  void api.close().finally(() => app.exit(0));
});

// Not awaited: Electron becomes ready only after its entry module has finished.
start().catch((error: unknown) => {
  dialog.showErrorBox('MCP Workbench could not start', messageOf(error));
  app.exit(2);
});
