import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { expect, onTestFinished } from 'vitest';
import { isListening } from '../../main/client/http/is-listening.ts';
import { serverFile } from './files.ts';

export const clientFixture = (file: string, ...args: (string | number)[]) => [
  process.execPath,
  serverFile('client', file),
  ...args.map(String),
];

export const EVENTUALLY = { timeout: 60_000, interval: 25 };

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

export const urlAt = (port: number, path = '/mcp') => `http://127.0.0.1:${port}${path}`;

/** An HTTP server that the product does not start, and so cannot look inside. It ends with the test. */
export async function runHttpFixture(style: string) {
  const port = await freePort();
  const [program, ...args] = clientFixture('v1-http.js', port, style);
  const child = spawn(program, args, { stdio: ['ignore', 'ignore', 'pipe'] });
  onTestFinished(() => void child.kill('SIGKILL'));
  const fixture = { port, stderr: '' };
  child.stderr.on('data', (chunk) => {
    fixture.stderr += chunk;
  });
  await expect.poll(() => isListening(urlAt(port)), EVENTUALLY).toBe(true);
  return fixture;
}
