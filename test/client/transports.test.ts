import { createServer } from 'node:http';
import { describe, expect, onTestFinished, test } from 'vitest';
import { HANDSHAKE_VERSIONS } from '../../shared/protocol.ts';
import { IMPATIENT, PATIENT, probe, runCli } from '../support/cli.ts';
import { clientFixture, EVENTUALLY, freePort, runHttpFixture, urlAt } from '../support/servers.ts';
import { repliesOf } from '../support/stored.ts';

const ONE_CALL = [...PATIENT, '--concurrent', '1'];

async function probeHttp(command: (port: number) => string[], flags: string[], path?: string) {
  const port = await freePort();
  return probe(command(port), ['--url', urlAt(port, path), ...flags]);
}
const v1 = (style: string) => (port: number) => clientFixture('v1-http.js', port, style);
const v2 = (eras: string) => (port: number) => clientFixture('v2.js', eras, port);

async function probeUrl(url: string, flags: string[]) {
  const output = await runCli(['deadlock-probe', '--json', '--url', url, ...flags]);
  return { ...output, result: JSON.parse(output.stdout) };
}

describe('the handshake era', () => {
  test.each([HANDSHAKE_VERSIONS[0], HANDSHAKE_VERSIONS[2]])('pins %s', async (version) => {
    const { result } = await probe(clientFixture('v1-stdio.js'), [...ONE_CALL, '--protocol', version]);
    expect(result).toMatchObject({ passed: true, server: { protocol_version: version, name: 'sdk-v1' } });
  });

  test('answers what a server asks on stdio, and grants nothing', async () => {
    const run = await probe(clientFixture('v1-stdio.js'), [...ONE_CALL, '--tool', 'ask']);
    expect(run.result.server.protocol_version).toBe('2025-11-25');
    expect(await repliesOf(run)).toEqual(['0 roots, assistant, decline']);
  });

  test.each(['json', 'sse'])('answers what a server asks on HTTP with %s replies', async (style) => {
    const run = await probeHttp(v1(style), [...ONE_CALL, '--tool', 'ask']);
    expect(await repliesOf(run)).toEqual(['0 roots, assistant, decline']);
  });

  test('has all HTTP calls in flight at once, in one session', async () => {
    const flags = [...PATIENT, '--tool', 'meet', '--args', '{"party":20}', '--concurrent', '20'];
    const { result } = await probeHttp(v1('sse'), flags);
    expect(result.throughput.successful_requests).toBe(20);
  });

  test('resumes a stream that the server drops before its reply', async () => {
    const run = await probeHttp(v1('resumable'), [...ONE_CALL, '--tool', 'drop_stream']);
    expect(await repliesOf(run)).toEqual(['resumed']);
  });

  test.each(['crlf', 'ignores-unknown'])(
    'finds a tool on the second page of a server that is %s',
    async (quirk) => {
      const { result } = await probe(clientFixture('raw.js', quirk), PATIENT);
      expect(result).toMatchObject({ passed: true, findings: [] });
    },
  );

  test('does not blame server/discover for a start that fails only once', async () => {
    const { result, code } = await probe(clientFixture('raw.js', 'fails-first-start'), PATIENT);
    expect(code).toBe(1);
    expect(result).toMatchObject({ throughput: { successful_requests: 5 }, findings: [{ kind: 'crashed' }] });
  });

  test('restarts a server that dies of server/discover, and says so', async () => {
    const { result, code } = await probe(clientFixture('raw.js', 'dies-on-unknown'), PATIENT);
    expect(code).toBe(0);
    expect(result.findings).toMatchObject([{ kind: 'dies-on-discover', severity: 'warning' }]);
  });
});

describe('the stateless era', () => {
  test('is detected on stdio, and a call is sent again with the input that it needs', async () => {
    const run = await probe(clientFixture('v2.js', 'stateless'), [...ONE_CALL, '--tool', 'ask']);
    expect(run.result.server).toMatchObject({ protocol_version: '2026-07-28', name: 'sdk-v2' });
    expect(await repliesOf(run)).toEqual(['decline']);
  });

  test('is preferred on HTTP, with arguments repeated in encoded headers', async () => {
    const run = await probeHttp(v2('both'), [...ONE_CALL, '--tool', 'route', '--args', '{"region":" Łódź"}']);
    expect(run.result.server.protocol_version).toBe('2026-07-28');
    expect(await repliesOf(run)).toEqual([' Łódź']);
  });

  test('has a liveness request, although it has no ping', async () => {
    const { result } = await probeHttp(v2('stateless'), [...IMPATIENT, '--tool', 'hang']);
    expect(result.findings).toMatchObject([{ kind: 'handler-stuck' }]);
  });

  test('is refused clearly by an older server when pinned', async () => {
    const { result, code } = await probe(clientFixture('v1-stdio.js'), ['--protocol', '2026-07-28']);
    expect(code).toBe(2);
    expect(result.error).toMatchObject({
      code: 'handshake-failed',
      hint: expect.stringContaining('--protocol'),
    });
  });
});

describe('a URL alone', () => {
  test('follows a redirect within the origin, and ends its session', async () => {
    const server = await runHttpFixture('json');
    const { result } = await probeUrl(urlAt(server.port, '/moved'), PATIENT);
    expect(result).toMatchObject({
      passed: true,
      server: { command: urlAt(server.port, '/moved'), args: [] },
    });
    await expect.poll(() => server.stderr, EVENTUALLY).toContain('session ended');
  });

  test('gives a hang its state, with no place and a way to get one', async () => {
    const { port } = await runHttpFixture('sse');
    const { result } = await probeUrl(urlAt(port), [...IMPATIENT, '--tool', 'hang']);
    expect(result.findings).toMatchObject([
      { kind: 'handler-stuck', hint: expect.stringContaining('--server') },
    ]);
    expect(result.findings[0].location).toBeUndefined();
  });

  test('names a wrong path', async () => {
    const { port } = await runHttpFixture('json');
    const { result, code } = await probeUrl(urlAt(port, '/wrong'), []);
    expect(code).toBe(2);
    expect(result.error).toMatchObject({
      message: expect.stringContaining('404'),
      hint: expect.stringContaining('/mcp'),
    });
  });

  test('sends nothing to another origin that it is redirected to', async () => {
    const listen = async (handler) => {
      const port = await freePort();
      const server = createServer(handler).listen(port, '127.0.0.1');
      onTestFinished(() => void server.close());
      return urlAt(port);
    };
    const reached = [];
    const location = await listen((request, response) => response.end(String(reached.push(request.url))));
    const url = await listen((_, response) => response.writeHead(307, { location }).end());
    const { result } = await probeUrl(url, ['--header', 'Authorization: Bearer only-for-the-first']);
    expect(result.error.message).toContain('307');
    expect(reached).toEqual([]);
  });
});

test('refuses to start a server at a URL where another already listens', async () => {
  const { port } = await runHttpFixture('json');
  const { result } = await probe(v1('json')(port), ['--url', urlAt(port)]);
  expect(result.error?.message).toContain('already listens');
});

test('a crash behind HTTP is a crash, not a dropped connection', async () => {
  const { result } = await probeHttp(v1('sse'), [...PATIENT, '--tool', 'crash']);
  expect(result.errors.by_category).toMatchObject({ Crash: 5, Disconnected: 0 });
  expect(result.findings).toMatchObject([{ kind: 'crashed', evidence: { exit: { code: 7 } } }]);
});
