import { spawn } from 'node:child_process';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { isListening } from '../../main/client/http/is-listening.ts';
import { Workbench } from '../../main/workbench/workbench.ts';
import { lineOf, scratchFolder, serverFile } from '../support/files.ts';
import { describeWith } from '../support/requirements.ts';
import { EVENTUALLY, freePort, urlAt } from '../support/servers.ts';

const IMPATIENT = { hangThresholdMs: 500, gracePeriodMs: 1_000 };
const PATIENT = { hangThresholdMs: 30_000 };
const ON_LINUX = process.platform === 'linux';
const STDIO = serverFile('states', 'stdio.js');
const PLAIN = serverFile('states', 'plain.py');

const workbench = new Workbench();
beforeAll(() => void vi.stubEnv('MCP_WORKBENCH_HOME', scratchFolder()));
afterAll(() => workbench.close());

// A hang at start-up that waited out this timeout would also run past the test's own.
const probe = (target, options) =>
  workbench.probe({ target: { ...target, startupTimeoutMs: 600_000 }, ...options });
const node = (fault = '') => ({ command: [process.execPath, STDIO, ...fault.split(' ').filter(Boolean)] });
const underShell = ({ command }, after = '') => ({
  command: ['sh', '-c', `"$@"; ${after || 'exit'}`, 'sh', ...command],
});

/** The run fails, is no "could not run", and has this one finding. */
async function onlyFinding(target, kind, options = {}) {
  const { passed, error, findings } = await probe(target, { ...IMPATIENT, ...options });
  expect({ passed, error, findings }).toMatchObject({
    passed: false,
    error: undefined,
    findings: [{ kind, severity: 'error' }],
  });
  return findings[0];
}

async function expectSound(target, options = {}) {
  expect(await probe(target, { ...PATIENT, ...options })).toMatchObject({ passed: true, findings: [] });
}

describe.concurrent('on stdio', () => {
  test('the sound twin pages, asks for roots, reports progress and runs a child', () =>
    expectSound(node(), { concurrent: 2 }));

  test('a handshake that is only slow is left alone', () => expectSound(node('slow-start')));

  test.each([
    ['no-newline', 'reply-not-flushed', /without the newline/],
    ['no-newline tools/call', 'reply-not-flushed', /without the newline/],
    ['held-until-eof tools/call', 'reply-not-flushed', /stdin was closed/],
    ['framed', 'wrong-framing', /Content-Length/],
    ['indented tools/call', 'wrong-framing', /several lines/],
    ['string-id', 'reply-id-mismatch', /as a string/],
    ['null-id tools/call', 'reply-id-mismatch', /the id null/],
    ['no-id initialize', 'reply-id-mismatch', /no id/],
    ['own-counter tools/call', 'reply-id-mismatch', /the id 1, which was never sent/],
    ['shared-id tools/call', 'reply-id-mismatch', /another request's id/],
    ['in-pieces tools/call', 'replies-interleaved', /into each other/],
    ['serial-at-start', 'waiting-on-client', /^Start-up .* roots\/list/],
    ['freed-by-shutdown', 'handler-stuck', /stuck/],
  ])('%s is %s', async (fault, kind, summary) => {
    expect((await onlyFinding(node(fault), kind)).summary).toMatch(summary);
  });

  test.each([
    ['serial', 'waiting-on-client', 'stuck: roots'],
    ['reading-child', 'child-holds-stdin', 'stuck: child'],
    ['harmless-child', 'handler-stuck', 'stuck: beside a child'],
  ])('%s is %s, with its line', async (fault, kind, mark) => {
    const { location } = await onlyFinding(node(fault), kind, { concurrent: 1 });
    expect(location).toMatchObject({ file: STDIO, line: lineOf(STDIO, mark) });
  });

  test.each([
    ['twice', 'stray-reply', /answered no waiting request/],
    ['answers-notifications', 'reply-to-notification', /"id":null/],
    ['late-progress', 'stray-progress', /after the result/],
    ['unknown-token', 'stray-progress', /5 progress notifications for a token/],
    ['stderr-flood', 'stderr-flood', /within 1 call/],
  ])('%s passes with the warning %s', async (fault, kind, summary) => {
    expect(await probe(node(fault), PATIENT)).toMatchObject({
      passed: true,
      findings: [{ kind, severity: 'warning', summary: expect.stringMatching(summary) }],
    });
  });

  test.each([
    ['cursor-repeats', /gave before/],
    ['cursor-ignored', /whatever the cursor/],
    ['cursors-without-end', /new cursors/],
  ])('%s is a pagination-loop, and the tools are still called', async (fault, summary) => {
    expect(await probe(node(fault), PATIENT)).toMatchObject({
      passed: false,
      findings: [{ kind: 'pagination-loop', summary: expect.stringMatching(summary) }],
      coverage: { called: ['echo'], not_called: ['other'] },
    });
  });

  test.runIf(ON_LINUX)('a child that takes the handshake is child-holds-stdin', async () => {
    const target = { ...node('child-at-start'), protocol: '2025-06-18' };
    const { location } = await onlyFinding(target, 'child-holds-stdin');
    expect(location).toMatchObject({ file: STDIO, line: lineOf(STDIO, 'child-at-start') });
  });

  test.runIf(ON_LINUX).each([
    ['dies', 'crashed'],
    ['blocks', 'event-loop-blocked'],
  ])('a server with no probe that %s under a launcher that lives on is %s', async (fault, kind) => {
    await onlyFinding(
      underShell({ command: ['sh', serverFile('states', 'dies.sh'), fault] }, 'sleep 600'),
      kind,
    );
  });
});

describeWith('Python with mcp', 'in Python', (python) => {
  const plain = (...fault) => ({ command: [python, PLAIN, ...fault] });

  test.concurrent('the sound twin passes', () => expectSound(plain()));

  test.concurrent.each([
    ['dies-without-header', 'wrong-framing'],
    ['asks-then-sleeps', 'event-loop-blocked'],
    ...(ON_LINUX
      ? [
          ['waits-for-header', 'wrong-framing'],
          ['never-flushes', 'reply-not-flushed'],
        ]
      : []),
  ])('%s is %s', async (fault, kind) => void (await onlyFinding(plain(fault), kind)));

  test.runIf(ON_LINUX).concurrent.each([
    ['serial', 'waiting-on-client', 'stuck: roots'],
    ['reading-child', 'child-holds-stdin', 'stuck: child'],
    ['harmless-child', 'event-loop-blocked', 'stuck: on a sleeper'],
  ])('%s under a launcher is %s, with its line', async (fault, kind, mark) => {
    const { location } = await onlyFinding(underShell(plain(fault)), kind);
    expect(location).toMatchObject({ file: PLAIN, line: lineOf(PLAIN, mark) });
  });
});

describe.concurrent('on HTTP', () => {
  let port = 0;
  const at = (path) => ({ url: urlAt(port, path) });
  beforeAll(async () => {
    port = await freePort();
    const child = spawn(process.execPath, [serverFile('states', 'http.js'), String(port)]);
    await vi.waitUntil(() => isListening(urlAt(port)), EVENTUALLY);
    return () => void child.kill('SIGKILL');
  });

  test('the sound twin passes', () => expectSound(at('/sound')));

  test.each([
    ['/left-open', 'event-unterminated'],
    ['/cut-off', 'event-unterminated'],
    ['/left-open-at-start', 'event-unterminated'],
    ['/cut-off-at-start', 'event-unterminated'],
    ['/string-id', 'reply-id-mismatch'],
    ['/string-id-at-start', 'reply-id-mismatch'],
  ])('%s is %s', async (path, kind) => void (await onlyFinding(at(path), kind)));

  test.each([
    ['/answers-notifications', 'reply-to-notification'],
    ['/moved', 'redirect'],
  ])('%s passes with the warning %s', async (path, kind) => {
    expect(await probe(at(path), PATIENT)).toMatchObject({
      passed: true,
      findings: [{ kind, severity: 'warning' }],
    });
  });

  test('a redirect that turns a POST into a GET fails, with the URL to use', async () => {
    expect((await onlyFinding(at('/moved-for-get'), 'redirect')).hint).toContain(urlAt(port, '/sound'));
  });
});
