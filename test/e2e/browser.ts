import axe from 'axe-core';
import { type Browser, chromium } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished, vi } from 'vitest';
import { joinCommand } from '../../shared/command-line.ts';
import { reportServer, startHost, WAIT } from '../web/host.ts';

export const OFFLINE = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
];

/** One browser for a suite. The function that it returns opens a page, which must end its test with no error. */
export function usePages(executablePath: string) {
  let browser: Browser;
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath, args: OFFLINE });
  });
  afterAll(() => browser?.close());

  return async function newPage() {
    const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
    page.setDefaultTimeout(WAIT.timeout);
    // A broken content policy, like a React fault, shows only here.
    const errors = [];
    page.on('pageerror', (error) => errors.push(error.message));
    page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
    onTestFinished(async () => {
      await page.close();
      expect(errors).toEqual([]);
    });
    return { page, errors };
  };
}

/** Like `usePages`, with a new host's window in each page. */
export function useBrowser(executablePath: string) {
  // A test walks a whole screen. Each wait has its own limit, so this one only has to outlast a slow machine.
  vi.setConfig({ testTimeout: 240_000 });
  const newPage = usePages(executablePath);
  return async function openWindow(options?: Parameters<typeof startHost>[0]) {
    const host = await startHost(options);
    const { page, errors } = await newPage();
    await page.goto(host.url.href);
    return { host, page, errors, ...controls(page) };
  };
}

/** Adds a server from the first screen, and waits for its tabs. It starts nothing, and gives a slow machine time to. */
export async function addServer(page, command: string | string[]) {
  await page.getByRole('button', { name: 'Add a server' }).click();
  await page.getByLabel('Command or URL').fill(Array.isArray(command) ? joinCommand(command) : command);
  await page.getByRole('button', { name: 'Add', exact: true }).click();
  await page.getByRole('navigation', { name: 'Tabs of this server' }).waitFor();
  const { button, field } = controls(page);
  await button('Options').click();
  await field('Start-up timeout').fill('1m');
  await button('Options').click();
}

export const openTab = (page, name: string) =>
  page.getByRole('navigation', { name: 'Tabs of this server' }).getByRole('button', { name }).click();

/** Answers the dialog of `openFile` or `saveFile`. A relative path starts in the host's folder. */
export async function choosePath(page, path: string) {
  const field = page.getByRole('dialog').getByLabel('Path');
  await field.fill(path);
  await field.press('Enter');
}

export async function expectAccessible(page) {
  if (!(await page.evaluate('Boolean(window.axe)'))) await page.evaluate(axe.source);
  // Monaco colours its lines in its own time, so what axe would see of them is a matter of chance.
  const { violations } = await page.evaluate(
    `axe.run({ exclude: ['.view-lines'] }, { resultTypes: ['violations'] })`,
  );
  const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
  expect(
    serious.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}\n${node.failureSummary}`)),
  ).toEqual([]);
}

export function controls(page) {
  const field = (label: string) =>
    page.getByLabel(label, { exact: true }).and(page.locator('input, textarea, select'));
  const button = (name: string | RegExp) => page.getByRole('button', { name, exact: true });
  return {
    field,
    button,
    region: (name: string) => page.getByRole('region', { name, exact: true }),
    verdict: (status: string) => page.getByRole('status').getByRole('img', { name: status }).waitFor(),
    addServer: (address: string | string[] = [process.execPath, reportServer]) => addServer(page, address),
  };
}
