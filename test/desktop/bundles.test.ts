import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { runInNewContext } from 'node:vm';
import { beforeAll, expect, test, vi } from 'vitest';
import { projectRoot, scratchFolder } from '../support/files.ts';
import { apiClient, endlessRun, isAlive, untilCalled, untilGone, WAIT } from '../web/host.ts';
import { app, BrowserWindow, protocol } from './electron-stand-in.ts';

vi.mock('electron', () => import('./electron-stand-in.ts'));

let window: BrowserWindow;

beforeAll(async () => {
  vi.stubEnv('MCP_WORKBENCH_HOME', scratchFolder());
  vi.stubEnv('MCP_WORKBENCH_LAUNCHER_PID', String(process.pid));
  await import(join(projectRoot, 'out', 'main', 'desktop.js'));
  window = await vi.waitUntil(() => BrowserWindow.opened[0], WAIT);
});

/** Runs the preload as the sandbox does: as a script that can require nothing but Electron. */
function loadPage(url = window.url) {
  const { ipc, renderer } = window.webContents;
  const world: Record<string, { send; onMessage }> = {};
  const electron = {
    contextBridge: { exposeInMainWorld: (name, api) => Object.assign(world, { [name]: api }) },
    ipcRenderer: {
      send: (channel, ...args) => ipc.emit(channel, { senderFrame: { url } }, ...args),
      on: (channel, listener) => renderer.on(channel, listener),
    },
  };
  renderer.removeAllListeners();
  runInNewContext(readFileSync(window.options.webPreferences.preload, 'utf8'), {
    require: (name) => (name === 'electron' ? electron : expect.unreachable(`The preload requires ${name}`)),
  });
  const api = apiClient(world.workbenchBridge.send);
  world.workbenchBridge.onMessage(api.receive);
  return api;
}

test('the window is sandboxed, and can neither navigate nor open another', () => {
  const { webContents, options } = window;
  const preventDefault = vi.fn();
  const grant = vi.fn();
  webContents.emit('will-navigate', { preventDefault });
  webContents.session.setPermissionRequestHandler.mock.lastCall[0](webContents, 'media', grant);

  expect(options.webPreferences).toMatchObject({
    sandbox: true,
    contextIsolation: true,
    nodeIntegration: false,
  });
  expect(preventDefault).toHaveBeenCalled();
  expect(webContents.setWindowOpenHandler.mock.lastCall[0]({})).toEqual({ action: 'deny' });
  expect(grant).toHaveBeenCalledWith(false);
});

test('the page and its assets come from a scheme of their own, which serves nothing else', async () => {
  const [scheme, handle] = protocol.handle.mock.lastCall;
  const load = (path: string) => handle({ url: new URL(path, window.url).href });
  const page = await load(window.url);
  const assets = [...(await page.text()).matchAll(/(?:src|href)="(\.[^"]+)"/g)].map(([, path]) => path);

  expect(window.url).toMatch(new RegExp(`^${scheme}://`));
  expect(page.headers.get('content-security-policy')).toContain("default-src 'none'");
  expect(assets.length).toBeGreaterThan(1);
  for (const path of assets) expect((await load(path)).status).toBe(200);
  expect((await load('/assets/..%2F..%2Fmain%2Fcli.js')).status).toBe(404);
});

test('a run crosses the bridge and a utility process', async () => {
  const { output } = await loadPage().call('probe.run', { ...endlessRun(scratchFolder()), tool: 'status' });

  expect(output).toMatchObject({ passed: true, throughput: { successful_requests: 5 } });
});

test('another page is not answered', async () => {
  const request = { ...endlessRun(scratchFolder()), tool: '' };
  void loadPage('https://example.test/').call('servers.save', { id: 'foreign', request });
  const { call } = loadPage();
  await call('servers.save', { id: 'own', request });

  expect((await call('servers.list')).output.map(({ id }) => id)).toEqual(['own']);
});

test('a reload ends the jobs of the page before', async () => {
  const folder = scratchFolder();
  void loadPage().call('probe.run', endlessRun(folder));
  const pids = await untilCalled(folder);
  loadPage();

  await untilGone(pids);
});

test('closing the window stops its servers, and only then quits', async () => {
  const folder = scratchFolder();
  void loadPage().call('probe.run', endlessRun(folder));
  const pids = await untilCalled(folder);
  const aliveAtExit = new Promise((resolve) =>
    app.exit.mockImplementation(() => resolve(isAlive(pids.server))),
  );
  app.emit('window-all-closed');

  expect(await aliveAtExit).toBe(false);
  await untilGone(pids);
});
