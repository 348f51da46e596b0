import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { IMPATIENT, PATIENT, probe } from '../support/cli.ts';
import { lineOf, scratchFolder, serverFile } from '../support/files.ts';
import { runConfig, serverTable } from '../support/load.ts';
import { describeWith } from '../support/requirements.ts';
import { freePort } from '../support/servers.ts';
import { repliesOf } from '../support/stored.ts';

const NODE_SERVER = serverFile('transports', 'sdk.js');
const PYTHON_SERVER = serverFile('transports', 'sdk.py');
const SCHEMES = { http: 'http', sse: 'http', ws: 'ws' };

const urlOf = (transport, port, secure = '') =>
  `${SCHEMES[transport]}${secure}://127.0.0.1:${port}/${transport === 'http' ? 'mcp' : transport}`;

async function probeOn(transport, command, flags) {
  const port = await freePort();
  return probe([...command, String(port)], ['--url', urlOf(transport, port), ...flags]);
}

describe.each(['sse', 'ws'])('%s on the TypeScript SDK', (transport) => {
  const command = [process.execPath, NODE_SERVER];

  test('carries a load over several sessions, with requests from the server', async () => {
    const port = await freePort();
    const { result } = await runConfig({
      server: { ...serverTable([...command, String(port)]), url: urlOf(transport, port) },
      scenario: { type: 'sustained', tool: 'ask', duration: '300ms', concurrent: 12, sessions: 3 },
    });
    expect(result).toMatchObject({ passed: true, errors: { total: 0 }, server: { transport } });
    expect(result.throughput.successful_requests).toBeGreaterThanOrEqual(12);
  });

  test('gives a hang its state and line', async () => {
    const { result } = await probeOn(transport, command, [...IMPATIENT, '--tool', 'spin']);
    const location = { file: NODE_SERVER, line: lineOf(NODE_SERVER, 'for (;;)') };
    expect(result.findings).toMatchObject([{ kind: 'busy-loop', location }]);
  });

  test('takes a crash for a crash', async () => {
    const { result } = await probeOn(transport, command, [...PATIENT, '--tool', 'crash']);
    expect(result.errors.by_category).toMatchObject({ Crash: 5, Disconnected: 0 });
    expect(result.findings).toMatchObject([{ kind: 'crashed', evidence: { exit: { code: 7 } } }]);
  });
});

describeWith('Python with fastmcp', 'the Python SDK', (python) => {
  test.each(['sse', 'ws'])('answers on %s, and a hang there gets its state and line', async (transport) => {
    const port = await freePort();
    const { result } = await runConfig({
      server: { ...serverTable([python, PYTHON_SERVER, String(port)]), url: urlOf(transport, port) },
      scenario: {
        type: 'sustained',
        duration: '100ms',
        concurrent: 1,
        tool: 'block',
      },
      thresholds: { hang_timeout: '400ms' },
    });
    expect(result.server).toMatchObject({ transport, name: 'python-sdk', protocol_version: '2025-11-25' });
    const location = { file: PYTHON_SERVER, line: lineOf(PYTHON_SERVER, 'time.sleep') };
    expect(result.findings[0]).toMatchObject({ kind: 'event-loop-blocked', location });
  });
});

describeWith('OpenSSL', 'TLS', (openssl) => {
  const folder = scratchFolder();
  const [cert, key] = ['cert.pem', 'key.pem'].map((name) => join(folder, name));
  const request =
    'req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=test -addext subjectAltName=IP:127.0.0.1';
  execFileSync(openssl, [...request.split(' '), '-out', cert, '-keyout', key], { stdio: 'ignore' });

  async function probeSecurely(transport, env, host = '127.0.0.1') {
    const port = await freePort();
    const url = urlOf(transport, port, 's').replace('127.0.0.1', host);
    const login = ['--env', 'TOKEN=open-sesame', '--header', 'Authorization: Bearer open-sesame'];
    const flags = [...PATIENT, ...login, '--url', url, '--tool', 'echo', '--concurrent', '1'];
    return probe([process.execPath, NODE_SERVER, String(port), cert, key], flags, { env });
  }

  test.each(['http', 'sse', 'ws'])(
    '%s sends its headers to a server that NODE_EXTRA_CA_CERTS vouches for',
    async (transport) => {
      const run = await probeSecurely(transport, { NODE_EXTRA_CA_CERTS: cert });
      expect(run.result).toMatchObject({ passed: true, server: { transport } });
      expect(await repliesOf(run)).toEqual(['hello']);
    },
  );

  test.each(['http', 'ws'])(
    '%s verifies the certificate, whatever the environment says',
    async (transport) => {
      const { result } = await probeSecurely(transport, { NODE_TLS_REJECT_UNAUTHORIZED: '0' });
      expect(result.error).toMatchObject({
        code: 'connection-failed',
        hint: expect.stringContaining('NODE_EXTRA_CA_CERTS'),
      });
    },
  );

  test('says when the certificate is for another name', async () => {
    const { result } = await probeSecurely('sse', { NODE_EXTRA_CA_CERTS: cert }, 'localhost');
    expect(result.error?.hint).toContain('another name');
  });
});
