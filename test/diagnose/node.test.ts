import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { describe, expect, test } from 'vitest';
import { IMPATIENT, probe } from '../support/cli.ts';
import { scratchFolder, serverFile } from '../support/files.ts';
import { expectSound, onlyError, placeIn } from '../support/node-places.ts';

const fixture = (name: string) => {
  const file = serverFile('node', name);
  return { file, command: [process.execPath, file] };
};

describe.concurrent('a promise that never settles', () => {
  const { file, command } = fixture('promises.mjs');

  test.each([
    ['lost', '(grant)', 'waitForPool', { kind: 'promise' }],
    ['deferred', 'await ready', 'deferred handler', { kind: 'promise', name: 'ready' }],
    ['returned', 'return ready', 'whenReady', { kind: 'promise', name: 'ready' }],
    ['handed-on', '(announce)', '<module>', { kind: 'promise' }],
    ['unreleased', 'await previous', 'acquire', { kind: 'lock', name: 'mutex' }],
    ['all', '(priced)', 'fetchPrices', { kind: 'promise' }],
    ['race', '(priced)', 'fetchPrices', { kind: 'promise' }],
    ['wrapped', '(priced)', 'fetchPrices', { kind: 'promise' }],
    ['once', 'await once(', 'once handler', { kind: 'event', name: "'connected'" }],
    ['for-await', 'yield chunk', 'rowsOf', { kind: 'io' }],
    ['polling', 'await sleep(', 'polling handler', { kind: 'sleep' }],
    ['fetch', 'await fetch(', 'fetch handler', { kind: 'io', name: 'fetch' }],
    ['child', 'await run(', 'child handler', { kind: 'child-process' }],
  ])('%s', async (tool, text, name, wait) => {
    const finding = await onlyError(command, ['--tool', tool]);
    expect(finding).toMatchObject({ kind: 'handler-stuck', location: placeIn(file, text, name) });
    expect(finding.evidence.stacks[0]).toMatchObject({ waits_for: wait, in_cycle: false });
    await expectSound(command, ['--tool', tool]);
  });

  test.each([
    ['lazy-cycle', 'by a plugin', 'loadPlugins'],
    ['re-entered', 'queue.then(job)', 'inTurn'],
  ])('%s is a cycle', async (tool, text, name) => {
    const finding = await onlyError(command, ['--tool', tool]);
    expect(finding).toMatchObject({ kind: 'handler-stuck', location: placeIn(file, text, name) });
    expect(finding.evidence.stacks[0].in_cycle).toBe(true);
    await expectSound(command, ['--tool', tool]);
  });

  test('after more promises than the first run traces', async () => {
    const flags = ['--tool', 'late', '--concurrent', '1'];
    const finding = await onlyError(command, [...flags, '--hang-threshold', '2s']);
    expect(finding.location).toEqual(placeIn(file, '(flushed)', 'late handler'));
    await expectSound(command, flags);
  });
});

describe.concurrent('locks and queues', () => {
  const { file, command } = fixture('locks.mjs');

  test.each(['stuck-holder', 'queued-job', 'async-context'])(
    '%s leads every call to one place',
    async (tool) => {
      const finding = await onlyError(command, ['--tool', tool]);
      expect(finding.location).toEqual(placeIn(file, '(uploaded)', 'upload'));
      expect(finding.evidence.calls).toEqual([1, 2, 3, 4, 5]);
      await expectSound(command, ['--tool', tool]);
    },
  );

  test('two locks taken in opposite order', async () => {
    const finding = await onlyError(command, ['--tool', 'opposite-order']);
    expect(finding.location).toEqual(placeIn(file, 'if (this.#locked)', 'acquire'));
    expect(finding.hint).toContain('opposite order');
    await expectSound(command, ['--tool', 'opposite-order']);
  });
});

describe.concurrent('a stuck thread', () => {
  const { file, command } = fixture('threads.mjs');

  test.each([
    ['loop', 'busy-loop', 'while (block', 'findBlock'],
    ['regex', 'busy-loop', '.test(text)', 'isSlug'],
    ['microtasks', 'busy-loop', 'await yieldTurn()', 'microtasks handler'],
    ['immediates', 'busy-loop', 'setImmediate(resume)', 'immediates handler'],
    ['sync-child', 'event-loop-blocked', 'execFileSync(', 'runLinter'],
    ['atomics', 'event-loop-blocked', 'Atomics.wait(', 'atomics handler'],
  ])('%s', async (tool, kind, text, name) => {
    const finding = await onlyError(command, ['--tool', tool]);
    expect(finding).toMatchObject({ kind, location: placeIn(file, text, name) });
    await expectSound(command, ['--tool', tool]);
  });

  test('a worker thread', async () => {
    const flags = ['--tool', 'worker', '--concurrent', '1'];
    const location = placeIn(serverFile('node', 'worker.mjs'), 'while (', 'search');
    const finding = await onlyError(command, [...flags, '--grace-period', '3s']);
    expect(finding).toMatchObject({ kind: 'busy-loop', location });
    await expectSound(command, flags);
  });

  test.skipIf(process.platform === 'win32')('a synchronous read of a named pipe', async () => {
    const cwd = scratchFolder();
    execFileSync('mkfifo', ['pipe'], { cwd });
    const location = placeIn(file, 'readFileSync(', 'fifo handler');
    expect(await onlyError(command, ['--tool', 'fifo'], { cwd })).toMatchObject({
      kind: 'event-loop-blocked',
      location,
    });
    await expectSound(command, ['--tool', 'fifo']);
  });
});

describe.concurrent('a server that ends', () => {
  const { file, command } = fixture('exits.mjs');

  test.each([
    ['uncaught', 'disk full', 'flush'],
    ['unhandled', 'nobody listens', 'notify'],
    ['exit', 'process.exit(', 'exit handler'],
  ])('%s', async (tool, text, name) => {
    const finding = await onlyError(command, ['--tool', tool]);
    expect(finding).toMatchObject({ kind: 'crashed', location: placeIn(file, text, name) });
    await expectSound(command, ['--tool', tool]);
  });
});

describe.concurrent('other SDKs and transports', () => {
  test('SDK v2 gives each call its own place', async () => {
    const { file, command } = fixture('sdk-v2.mjs');
    const { result } = await probe(command, IMPATIENT);
    expect(result.findings.map(({ location, evidence }) => [location, evidence.calls])).toEqual([
      [placeIn(file, '(replied)', 'readReplica'), [1, 3, 4, 5]],
      [placeIn(file, '(answered)', 'readPrimary'), [2]],
    ]);
    await expectSound(command, []);
  });

  test('a hand-written loop in CommonJS', async () => {
    const { file, command } = fixture('no-sdk.cjs');
    expect((await onlyError(command, [])).location).toEqual(placeIn(file, '(found)', 'lookUp'));
    await expectSound(command, []);
  });

  test('Streamable HTTP', async () => {
    const { file, command } = fixture('http.mjs');
    const listener = createServer().listen(0, '127.0.0.1');
    await once(listener, 'listening');
    const { port } = listener.address();
    await once(listener.close(), 'close');
    const flags = ['--url', `http://127.0.0.1:${port}/mcp`];
    expect((await onlyError([...command, `${port}`], flags)).location).toEqual(
      placeIn(file, '(answered)', 'query'),
    );
    await expectSound([...command, `${port}`], flags);
  });
});
