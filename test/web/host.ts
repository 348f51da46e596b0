import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, vi } from 'vitest';
import { startCli } from '../support/cli.ts';
import { HOME_VARIABLES, scratchFolder } from '../support/files.ts';

export const WAIT = { timeout: 60_000 };

export const reportServer = fileURLToPath(new URL('../e2e/report-server.mjs', import.meta.url));

/** Starts `ui` for one test, in a folder of its own that holds its store and where its servers run. */
export async function startHost({ cwd = scratchFolder(), env = {} } = {}) {
  // The first screen lists the servers of the user's own clients.
  const homes = Object.fromEntries(HOME_VARIABLES.map((name) => [name, cwd]));
  const cli = startCli(['ui', '--no-open'], { cwd, env: { ...homes, ...env } });
  const stop = () => {
    cli.child.kill('SIGINT');
    return cli.finished;
  };
  onTestFinished(async () => void (await stop()));
  const printed = await Promise.race([
    once(cli.child.stdout, 'data'),
    cli.finished.then(({ stderr }) => Promise.reject(new Error(stderr))),
  ]);
  const url = new URL(/http:\S+/.exec(String(printed))[0]);
  return { ...cli, url, token: url.hash.replace('#token=', ''), stop };
}

const pidsIn = (folder: string) => JSON.parse(readFileSync(join(folder, 'pids.json'), 'utf8'));

export const callsIn = (folder: string) =>
  readdirSync(folder).includes('calls.log')
    ? readFileSync(join(folder, 'calls.log'), 'utf8').trimEnd().split(/ *\n/)
    : [];

/** Waits until the report server in `folder` has a call, and returns its id and its job's. */
export async function untilCalled(folder: string) {
  await expect.poll(() => callsIn(folder), WAIT).not.toEqual([]);
  return pidsIn(folder);
}

export function isAlive(pid: number) {
  try {
    process.kill(pid, 0);
    // A container's first process may never collect an orphan that has ended.
    return process.platform !== 'linux' || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

export const untilGone = (pids: Record<string, number>) =>
  expect.poll(() => Object.values(pids).filter(isAlive), WAIT).toEqual([]);

/** The input of a `check.run` that makes one experiment on one tool. With the default it would wait for an hour. */
export const checkOf = (
  cwd: string,
  tool: object = { name: 'print_report', args: { title: 'May' } },
  target = {},
) => ({
  serverId: 'reports',
  request: {
    target: { command: [process.execPath, reportServer], cwd, startupTimeoutMs: WAIT.timeout, ...target },
    tools: [tool],
    only: ['first-call'],
    hangThresholdMs: 3_600_000,
  },
});

/** The page's side of the API, over any line that carries text. */
export function apiClient(send: (text: string) => void) {
  const received = [];
  let lastId = 0;
  const post = (message: object) => send(JSON.stringify(message));
  const next = (matches) => vi.waitUntil(() => received.find(matches), { ...WAIT, interval: 5 });
  const outcomeOf = (id: number) => next((message) => message.id === id && /result|error/.test(message.type));
  /** Gives the call's id, for one that may never be answered. */
  function begin(channel: string, input: unknown = {}) {
    post({ type: 'call', id: ++lastId, channel, input });
    return lastId;
  }
  return {
    post,
    next,
    begin,
    outcomeOf,
    received,
    call: (channel: string, input?: unknown) => outcomeOf(begin(channel, input)),
    receive: (text: unknown) => received.push(JSON.parse(String(text))),
  };
}
