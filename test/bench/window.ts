import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { chromium, type Page } from 'playwright-core';
import { stringify } from 'smol-toml';
import which from 'which';
import { openDatabase } from '../../main/store/database.ts';
import { RunStore } from '../../main/store/run-store.ts';
import { joinCommand } from '../../shared/command-line.ts';
import { addServer, choosePath, openTab } from '../e2e/browser.ts';
import { cli, node, published } from './commands.ts';
import { medians, printTable, timeCommand } from './measure.ts';
import { longestTask, METER, scroll, timeUntil } from './window-meter.ts';
import { addHourOf, fillStore } from './window-store.ts';

const RUNS = 10_000;
const TOOLS = 1_000;
const LINES = 100_000;
const FIRST_SCREEN = 'form input';

const fixture = (name: string, ...args: string[]) => [
  node,
  join(import.meta.dirname, 'servers', name),
  ...args,
];
const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true });
const thousands = (count: number) => count.toLocaleString('en-US');

export async function benchWindow(folder: string) {
  const executablePath = ['chromium', 'chromium-browser', 'google-chrome']
    .map((name) => which.sync(name, { nothrow: true }))
    .find(Boolean);
  if (!executablePath) return console.log('Skipped the window: it needs Chromium on PATH.\n');

  const cwd = join(folder, 'window');
  mkdirSync(cwd);
  const env = { ...process.env, MCP_WORKBENCH_HOME: cwd, HOME: cwd, USERPROFILE: cwd };
  const browser = await chromium.launch({ executablePath });
  const started = performance.now();
  const host = spawn(node, [cli[1], 'ui', '--no-open'], { cwd, env, stdio: ['ignore', 'pipe', 'inherit'] });
  const ended = once(host, 'close');
  try {
    const [url] = /http:\S+/.exec(String(await once(host.stdout, 'data')));
    const rows: (string | number)[][] = [
      ['`ui` prints its address', Math.round(performance.now() - started)],
    ];
    /** Each in a page that has loaded nothing yet. */
    const visit = async <T>(scene: (page: Page, cwd: string) => Promise<T>) => {
      const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
      page.setDefaultTimeout(60_000);
      await page.addInitScript(METER);
      await page.goto(url, { waitUntil: 'commit' });
      return scene(page, cwd).finally(() => page.close());
    };
    rows.push(['The first screen, without Monaco', ...(await medians(3, [() => visit(firstScreen)]))]);
    for (const scene of [load, history, diff, traffic]) rows.push(...(await visit(scene)));
    printTable(
      ['Window, ms', 'To open', 'Longest task', 'Wheel: median, longest frame', 'Drag: the same'],
      [...rows, ['Target', 'under 1,000', 'under 100']].map((row) => Object.assign(Array(5).fill(''), row)),
    );
  } finally {
    await browser.close();
    host.kill('SIGINT');
    await ended;
  }
}

const hasMonaco = (page: Page) => page.evaluate(() => 'MonacoEnvironment' in window);

async function firstScreen(page: Page) {
  const ms = await timeUntil(page, FIRST_SCREEN);
  assert(!(await hasMonaco(page)));
  return ms;
}

/** A server that does next to nothing, so the rate is as high as the generator goes. */
async function load(page: Page, cwd: string) {
  const scenario = { type: 'soak', tool: 'echo', concurrent: 50, duration: '8s' };
  writeFileSync(join(cwd, 'load.toml'), stringify({ scenario }));
  await addServer(page, fixture('echo.js', join(cwd, 'count'), '0', 'stdio'));
  const opened = await timeUntil(page, '.view-line', () => openTab(page, 'Load'));
  assert(await hasMonaco(page));
  await button(page, 'Open').click();
  await choosePath(page, 'load.toml');
  await page.locator('.view-line', { hasText: 'soak' }).waitFor();
  const task = await longestTask(page, async () => {
    await button(page, 'Run').click();
    await page.locator('.uplot').first().waitFor();
    await page.locator('.verdict [aria-label=Running]').waitFor({ state: 'detached' });
  });
  const { result } = await withStore(cwd, (database) => new RunStore(database).get('latest'));
  return [
    ['The Load tab, with Monaco', opened],
    [`A load of ${thousands(Math.round(result.throughput.requests_per_sec))} calls a second`, '', task],
  ];
}

/** Made from the run of `load`. */
async function history(page: Page, cwd: string) {
  await withStore(cwd, (database) => {
    const run = new RunStore(database).get('latest');
    addHourOf(database, run);
    fillStore(database, run, RUNS);
  });
  const listed = await timeUntil(page, `[aria-setsize="${RUNS}"]`, () => button(page, 'Runs').click());
  const list = await scroll(page, '.runs-list');
  await page.locator('.runs-list').press('Home');
  const opened = await timeUntil(page, '.uplot', () => page.keyboard.press('Enter'));
  assert.equal(await page.locator('.verdict > .muted').innerText(), '1h');
  return [
    [`${thousands(RUNS)} runs`, listed, ...list],
    ['A one-hour soak', opened, ...(await scroll(page, '.screen-body'))],
  ];
}

/** A published server's tools under many names. Every one of them gains a required argument. */
async function diff(page: Page, cwd: string) {
  const server = [...published('server-filesystem'), cwd];
  const { stdout } = await timeCommand([...cli, 'snapshot', '--server', joinCommand(server), '--json'], {
    cwd,
  });
  const real = JSON.parse(stdout).tools;
  const tools = Array.from({ length: TOOLS }, (_, index) => ({
    ...structuredClone(real[index % real.length]),
    name: `tool_${index}`,
  }));
  writeFileSync(join(cwd, 'before.json'), JSON.stringify({ tools }));
  for (const { inputSchema, name } of tools) {
    inputSchema.properties = { ...inputSchema.properties, [`${name}_id`]: { type: 'string' } };
    inputSchema.required = [...(inputSchema.required ?? []), `${name}_id`];
  }
  writeFileSync(join(cwd, 'after.json'), JSON.stringify({ tools }));

  await addServer(page, server);
  await openTab(page, 'Contract');
  await button(page, 'Import').click();
  await choosePath(page, 'before.json');
  await button(page, 'Approve as baseline').click();
  await page.getByText('This is the baseline').waitFor();
  // Its lint would otherwise still be running.
  await page.getByRole('tab', { name: /^Lint \d/ }).waitFor();
  await button(page, 'Import').click();
  const changes = '[role=listbox][aria-label=Changes]';
  const opened = await timeUntil(page, `${changes} [aria-setsize="${TOOLS}"]`, () =>
    choosePath(page, 'after.json'),
  );
  await page.locator('.view-line').first().waitFor();
  return [[`A diff of ${thousands(TOOLS)} tools, each broken`, opened, ...(await scroll(page, changes))]];
}

async function traffic(page: Page) {
  await addServer(page, fixture('chatty.js', String(LINES)));
  await openTab(page, 'Console');
  const arriving = await longestTask(page, async () => {
    await button(page, 'Connect').click();
    await page.locator('[role=tab]', { hasText: `Logs ${thousands(LINES)}` }).waitFor();
    await page.locator('[role=tab]', { hasText: /Traffic 100,0/ }).waitFor();
  });
  const messages = '[role=listbox][aria-label=Messages]';
  const opened = await timeUntil(page, `${messages} [role=option]`, () =>
    page.getByRole('tab', { name: 'Traffic' }).click(),
  );
  return [
    [`${thousands(LINES)} traffic lines arrive`, '', arriving],
    [`${thousands(LINES)} traffic lines`, opened, ...(await scroll(page, messages))],
  ];
}

async function withStore<T>(cwd: string, use: (database) => T) {
  const database = await openDatabase(join(cwd, 'workbench.db'));
  try {
    return use(database);
  } finally {
    database.close();
  }
}
