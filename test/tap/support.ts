import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { expect, onTestFinished } from 'vitest';
import { runResultSchema } from '../../shared/run-result.ts';
import { cliFile } from '../support/cli.ts';
import { projectRoot, scratchFolder, serverFile } from '../support/files.ts';
import { EVENTUALLY } from '../support/servers.ts';
import { latestRun } from '../support/stored.ts';

export const PLAIN_FILE = serverFile('tap', 'plain.js');
export const PLAIN = ['--', process.execPath, PLAIN_FILE];
export const published = (name: string) => [
  process.execPath,
  join(projectRoot, 'node_modules', '@modelcontextprotocol', `server-${name}`, 'dist', 'index.js'),
];

/** How a client's config would start it, with a folder and a store of its own. */
export function tapEntry(words: string[], env = {}) {
  const cwd = scratchFolder();
  return {
    command: process.execPath,
    args: [cliFile, 'tap', ...words],
    cwd,
    env: { ...process.env, MCP_WORKBENCH_HOME: join(cwd, 'home'), ...env },
  };
}

export function startTap(words: string[], env = {}) {
  const { command, args, ...options } = tapEntry(words, env);
  const child = spawn(command, args, options);
  onTestFinished(() => void child.kill('SIGKILL'));
  return { child, cwd: options.cwd, closed: once(child, 'close') };
}

/** A client that does only what it is told to. */
export function rawClient(words: string[], env = {}) {
  const tap = startTap(words, env);
  const waiting = new Map();
  const client = {
    ...tap,
    stderr: '',
    send: (message) => tap.child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`),
    request(id, method, params = {}) {
      client.send({ id, method, params });
      return new Promise((resolve) => waiting.set(id, resolve));
    },
    call: (id, name, args = {}) => client.request(id, 'tools/call', { name, arguments: args }),
    end() {
      tap.child.stdin.end();
      return tap.closed;
    },
  };
  tap.child.stderr.on('data', (text) => {
    client.stderr += text;
  });
  createInterface({ input: tap.child.stdout }).on('line', (line) => {
    const { id, result } = line.startsWith('{') ? JSON.parse(line) : {};
    waiting.get(id)?.(result);
  });
  return client;
}

export async function resultIn(cwd: string) {
  await expect.poll(async () => (await latestRun(cwd)).result, EVENTUALLY).toBeDefined();
  return runResultSchema.parse((await latestRun(cwd)).result);
}

/** Waits until the run, which is still going, has shown a finding of that kind. */
export const untilFound = (cwd: string, kind: string) =>
  expect
    .poll(
      async () =>
        (await latestRun(cwd)).frames.flatMap(({ findings = [] }) => findings).map((each) => each.kind),
      EVENTUALLY,
    )
    .toContain(kind);

export const traceIn = (cwd: string) =>
  readFileSync(join(cwd, 'trace.jsonl'), 'utf8')
    .trimEnd()
    .split('\n')
    .slice(1)
    .map((line) => JSON.parse(line));

/** Waits until the recorder has loaded, which on a busy machine takes longer than a client waits for an exit. */
export const untilStored = (cwd: string) => expect.poll(() => latestRun(cwd), EVENTUALLY).toBeDefined();
