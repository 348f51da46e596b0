import { once } from 'node:events';
import { get } from 'node:http';
import { describe, expect, test } from 'vitest';
import { WebSocket } from 'ws';
import { MAX_PAGE_MESSAGE_BYTES } from '../../shared/bridge.ts';
import { runCli } from '../support/cli.ts';
import { apiClient, callsIn, endlessRun, isAlive, startHost, untilCalled, untilGone } from './host.ts';

function openSocket({ url, token }, headers = {}) {
  return new WebSocket(`ws://${url.host}/api?token=${token}`, {
    headers: { origin: url.origin, ...headers },
  });
}

async function connect(host) {
  const socket = openSocket(host);
  await once(socket, 'open');
  const api = apiClient((text) => socket.send(text));
  socket.on('message', api.receive);
  return { socket, call: api.call };
}

async function fetchFrom({ url }, path: string, headers = {}) {
  const [response] = await once(get({ host: url.hostname, port: url.port, path, headers }), 'response');
  return response.resume();
}

describe('guards', () => {
  test('the API opens only with the token, from the own page, under a loopback name', async () => {
    const host = await startHost();
    const opening = (socket) => once(socket, 'open').then(() => 'open', String);
    const elsewhere = `example.test:${host.url.port}`;

    expect(host.url.hostname).toBe('127.0.0.1');
    expect(await opening(openSocket(host))).toBe('open');
    expect(await opening(openSocket({ ...host, token: '' }))).toContain('401');
    expect(await opening(openSocket({ ...host, token: `${host.token}x` }))).toContain('401');
    expect(await opening(openSocket(host, { origin: 'http://example.test' }))).toContain('403');
    expect(await opening(openSocket(host, { origin: 'http://127.0.0.1:1' }))).toContain('403');
    expect(await opening(openSocket(host, { host: elsewhere, origin: `http://${elsewhere}` }))).toContain(
      '403',
    );
    const tunnel = { host: 'localhost:9000', origin: 'http://localhost:9000' };
    expect(await opening(openSocket(host, tunnel))).toBe('open');
  });

  test('the page comes with a strict policy, and nothing outside it is served', async () => {
    const host = await startHost();
    const page = await fetchFrom(host, '/', { range: 'bytes=9-2' });

    expect(page.statusCode).toBe(200);
    expect(page.headers['content-security-policy']).toContain("default-src 'none'");
    expect(page.headers['content-security-policy']).not.toContain('unsafe');
    expect((await fetchFrom(host, '/', { host: 'example.test' })).statusCode).toBe(403);
    expect((await fetchFrom(host, '/../main/cli.js')).statusCode).toBe(404);
  });

  test('a bad request gets an error, and a bad message closes its own socket alone', async () => {
    const host = await startHost();
    const { call } = await connect(host);
    const closeCodeAfter = async (text: string) => {
      const { socket } = await connect(host);
      socket.on('error', () => {}).send(text);
      return new Promise((resolve) => socket.on('close', resolve));
    };
    const { target, args } = endlessRun(host.cwd);
    const errorOf = async (input) => (await call('probe.run', input)).error.message;

    expect(await closeCodeAfter('not JSON')).toBe(1008);
    expect(await closeCodeAfter('x'.repeat(MAX_PAGE_MESSAGE_BYTES + 1))).toBe(1009);
    expect((await call('constructor')).error.message).toContain('no request');
    expect(await errorOf({ target, args })).toContain('tool');
    expect(await errorOf({ target, tool: 'status', args: { key: '[redacted]' } })).toContain('was not sent');
    const withKey = (value) => ({ target: { ...target, env: { REPORTS_KEY: value } }, tool: 'status' });
    expect(await errorOf(withKey('[redacted]'))).toContain('was not sent');
    expect(await errorOf(withKey(`\${NOT_SET_ANYWHERE}`))).toContain('NOT_SET_ANYWHERE is not set');
    expect(callsIn(host.cwd)).toEqual([]);
  });

  test('a busy port is named, with what to do', async () => {
    const { url } = await startHost();
    const { code, stderr } = await runCli(['ui', '--no-open', '--port', url.port]);

    expect(code).toBe(2);
    expect(stderr).toContain(`Port ${url.port} is in use.`);
    expect(stderr).toContain('Hint:');
  });
});

describe('a job and its server', () => {
  async function startStuckRun() {
    const host = await startHost();
    const page = await connect(host);
    const answer = page.call('probe.run', endlessRun(host.cwd));
    const pids = await untilCalled(host.cwd);
    expect(isAlive(pids.server)).toBe(true);
    expect(pids.parent).not.toBe(host.child.pid);
    return { host, page, answer, pids };
  }

  test('end when their page goes away', async () => {
    const { host, page, pids } = await startStuckRun();
    page.socket.terminate();
    await untilGone(pids);

    const { call } = await connect(host);
    expect((await call('runs.list', { limit: 5 })).output).toMatchObject([{ status: 'interrupted' }]);
  });

  // Windows cannot send a signal that the process can catch.
  test.skipIf(process.platform === 'win32')('end before the host stops on Ctrl-C', async () => {
    const { host, pids } = await startStuckRun();

    expect(await host.stop()).toMatchObject({ code: 0, stderr: '' });
    await untilGone(pids);
  });

  test('end when the host is killed', async () => {
    const { host, pids } = await startStuckRun();
    host.child.kill('SIGKILL');
    await untilGone(pids);
  });

  test('end their own run and nothing else when the job crashes', async () => {
    const { host, page, answer, pids } = await startStuckRun();
    process.kill(pids.parent, 'SIGKILL');

    expect((await answer).output.error.message).toContain('ended early');
    await untilGone(pids);
    const next = await page.call('probe.run', { ...endlessRun(host.cwd), tool: 'status', args: {} });
    expect(next.output.passed).toBe(true);
  });
});
