import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { BLANK_TARGET, toDraft } from '../../renderer/servers/draft.ts';
import { readDraft } from '../../renderer/servers/read-draft.ts';
import { joinCommand } from '../../shared/command-line.ts';
import { scratchFolder } from '../support/files.ts';
import { describeWith } from '../support/requirements.ts';
import { untilGone, WAIT } from '../web/host.ts';
import { choosePath, expectAccessible, useBrowser } from './browser.ts';

const SECRET = 'sk-live-4f9a1c77e2';
const NAME = '<b id="injected">reports</b>';
/** It never answers, so its check goes on until it is stopped. */
const SILENT_SERVER = `
  const started = { pid: process.pid, secrets: [process.argv[3], process.env.REPORTS_KEY] };
  require('node:fs').writeFileSync('started.json', JSON.stringify(started));
  setInterval(() => {}, 60_000);`;

const startedIn = (folder: string) =>
  vi.waitFor(() => JSON.parse(readFileSync(join(folder, 'started.json'), 'utf8')), WAIT);

test('the address form keeps a transport, and refuses one that its URL cannot have', () => {
  const target = { ...BLANK_TARGET, url: 'http://notes.test/', transport: 'sse' };
  const read = (typed) => readDraft({ ...toDraft(target), ...typed }, { cwd: '/ada', windows: false });

  expect(read({}).target).toEqual(target);
  expect(read({ address: 'node s.js' }).target.transport).toBeUndefined();
  expect(read({ address: 'ws://notes.test' })).toEqual({ errors: { transport: expect.any(String) } });
});

describeWith('Chromium', 'the window', (chromium) => {
  const openWindow = useBrowser(chromium);

  test('imports a server, finds its way around, and stops all that a removed server ran', async () => {
    const cwd = scratchFolder();
    const entry = {
      command: process.execPath,
      args: ['silent.cjs', '--token', SECRET],
      env: { REPORTS_KEY: SECRET },
      startup_timeout_sec: 3600,
    };
    writeFileSync(join(cwd, 'silent.cjs'), SILENT_SERVER);
    writeFileSync(join(cwd, '.mcp.json'), JSON.stringify({ mcpServers: { [NAME]: entry } }));
    const { page, host, button, field, errors } = await openWindow({ cwd });
    const heading = (name: string) => page.getByRole('heading', { name, level: 1 }).waitFor();
    const scheme = () => page.evaluate('getComputedStyle(document.body).colorScheme');
    const heard = [];
    page.on('websocket', (socket) => socket.on('framereceived', ({ payload }) => heard.push(payload)));
    async function command(typed: string) {
      await page.keyboard.press('ControlOrMeta+K');
      await page.getByRole('combobox', { name: 'Command' }).fill(typed);
      await page.keyboard.press('Enter');
    }

    await button(`Import ${NAME}`).waitFor();
    await expectAccessible(page);
    // The first socket opened before anything listened to it.
    await page.reload();
    await button(`Import ${NAME}`).click();
    await heading(NAME);
    expect(readdirSync(cwd)).not.toContain('started.json');

    await command('dark theme');
    await command('rename');
    await field('Name').fill('Reports');
    await page.keyboard.press('Enter');
    await heading('Reports');
    await page.keyboard.press('ControlOrMeta+6');
    await heading('Runs');
    await page.reload();
    await heading('Runs');
    expect(await scheme()).toBe('dark');
    await page.goBack();
    await heading('Reports');
    await page.keyboard.press('ControlOrMeta+K');
    await expectAccessible(page);
    await page.keyboard.press('Escape');

    expect(errors).toEqual([]);
    await page.route('**/simulator-screen-*.js', (route) => route.abort());
    await button('Simulator').click();
    await page.getByRole('alert').getByText('This screen could not be shown').waitFor();
    errors.length = 0;

    await button('Add a server').click();
    await button(`Check ${NAME}`).click();
    await heading('Reports');
    const { pid, secrets } = await startedIn(cwd);
    expect(secrets).toEqual([SECRET, SECRET]);
    await page.reload();
    await page.getByRole('navigation').getByRole('img', { name: 'Running' }).waitFor();
    await button('Remove this server').click();
    await button('Remove').click();
    await heading('Does your MCP server hang?');
    await untilGone({ pid });

    mkdirSync(join(cwd, 'work'));
    await page.getByTitle('Choose another folder').click();
    await choosePath(page, 'work');
    await button(join(cwd, 'work')).waitFor();
    await field('Command or URL').fill(joinCommand([process.execPath, '../silent.cjs']));
    await field('Command or URL').press('Enter');
    await startedIn(join(cwd, 'work'));

    await page.evaluate('sessionStorage.clear()');
    await page.reload();
    await page.getByText('This page has no valid token.').waitFor();
    expect(await page.getByRole('button').count()).toBe(0);

    await host.stop();
    errors.length = 0;
    const stored = readdirSync(join(cwd, 'home')).map((file) =>
      readFileSync(join(cwd, 'home', file), 'latin1'),
    );
    expect(heard.join()).toContain('REPORTS_KEY');
    expect([...heard, ...stored].filter((text) => text.includes(SECRET))).toEqual([]);
  });
});
