import { BrowserWindow, type IpcMainEvent, nativeTheme, type WebContents } from 'electron';
import { IPC_CHANNELS } from '../../shared/bridge.ts';
import { packagePath } from '../package-path.ts';
import type { PageConnection, WindowApi } from '../workbench/window/window-api.ts';
import { PAGE_URL } from './page-protocol.ts';

export async function openWindow(api: WindowApi): Promise<void> {
  const window = new BrowserWindow({
    title: 'MCP Workbench',
    width: 1280,
    height: 860,
    minWidth: 560,
    minHeight: 480,
    autoHideMenuBar: true,
    // The page's own background, so that the window does not flash before it paints.
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#16171a' : '#ffffff',
    webPreferences: {
      preload: packagePath('out', 'preload', 'index.cjs'),
      contextIsolation: true,
      sandbox: true,
      nodeIntegration: false,
      // The spell checker would download dictionaries.
      spellcheck: false,
    },
  });
  confine(window.webContents);
  connect(window.webContents, api);
  await window.loadURL(PAGE_URL);
}

function confine(page: WebContents): void {
  page.on('will-navigate', (event) => event.preventDefault());
  page.setWindowOpenHandler(() => ({ action: 'deny' }));
  page.session.setPermissionRequestHandler((_page, permission, grant) =>
    grant(permission === 'clipboard-sanitized-write'),
  );
}

function connect(page: WebContents, api: WindowApi): void {
  let connection: PageConnection | undefined;
  const isOwnPage = ({ senderFrame }: IpcMainEvent): boolean => senderFrame?.url === PAGE_URL;

  page.ipc.on(IPC_CHANNELS.open, () => {
    connection?.close();
    connection = api.connect((message) => {
      if (!page.isDestroyed()) page.send(IPC_CHANNELS.message, message);
    });
  });
  page.ipc.on(IPC_CHANNELS.message, (event, message: unknown) => {
    if (isOwnPage(event) && typeof message === 'string') connection?.receive(message);
  });
  page.on('render-process-gone', () => connection?.close());
  page.on('destroyed', () => connection?.close());
}
