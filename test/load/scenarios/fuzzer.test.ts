import { join } from 'node:path';
import { expect, test } from 'vitest';
import { lineOf, projectRoot, serverFile } from '../../support/files.ts';
import { serverTable } from '../../support/load.ts';
import { runHttpFixture, urlAt } from '../../support/servers.ts';
import { errorsOf, fixture, runOnPlain, runScenario } from './fixtures.ts';

const fuzzer = { type: 'fuzzer', iterations: 14 };
const line = (text) => lineOf(serverFile('scenarios', 'plain.mjs'), text);

test.concurrent('a sound server passes every payload, and the seed alone decides the inputs', async () => {
  const [first, again, other] = await Promise.all(
    [7, 7, 8].map((seed) => runOnPlain([], { ...fuzzer, seed })),
  );
  expect(first.result).toMatchObject({
    passed: true,
    findings: [],
    expected_rejection_count: 11,
    throughput: { total_requests: 14 },
  });
  expect(first.result.operations).toHaveLength(14);
  expect(again.linesRead).toEqual(first.linesRead);
  expect(other.linesRead).not.toEqual(first.linesRead);
});

test.concurrent('a server on the official SDK passes, with its arguments fuzzed too', async () => {
  const entry = join(projectRoot, 'node_modules/@modelcontextprotocol/server-everything/dist/index.js');
  const scenario = { ...fuzzer, iterations: 34, tool: 'echo' };
  const { result } = await runScenario(serverTable([process.execPath, entry]), scenario);
  expect(result).toMatchObject({ passed: true, findings: [] });
  expect(result.details.payloads).toMatchObject({ InvalidJson: { ignored: 2 }, WrongType: { rejected: 2 } });
});

test('over HTTP the raw payloads are left out, and named', async () => {
  const { port } = await runHttpFixture('json');
  const { result } = await runScenario({ transport: 'http', url: urlAt(port) }, fuzzer);
  expect(result.passed).toBe(true);
  expect(result.operations).toHaveLength(7);
  expect(result.notes).toEqual([expect.stringMatching(/need stdio: EmptyBody, .*DuplicateId\.$/)]);
});

test.concurrent('bad input that is accepted fails the run', async () => {
  const payloads = ['unknown_method', 'StringParams', 'wrong_type', 'Nested'];
  const scenario = { ...fuzzer, tool: 'echo', payloads };
  const { result, code } = await runOnPlain(['any-tool', 'unchecked'], scenario);
  expect(errorsOf(result).map(({ kind }) => kind)).toEqual(Array(3).fill('bad-input-accepted'));
  expect(result.details.failures.map(({ inputs }) => inputs[0].payload).sort()).toEqual([
    'StringParams',
    'UnknownMethod',
    'WrongType',
  ]);
  expect(code).toBe(1);
});

test.concurrent('a crash is placed and shrunk to the exact size, and the run goes on', async () => {
  const scenario = { ...fuzzer, iterations: 4, payloads: ['GiantPayload', 'EmptyObject'] };
  const { result } = await runOnPlain(['overflows'], scenario);
  expect(result.findings).toMatchObject([
    {
      kind: 'crashed',
      location: { line: line("'too long'") },
      summary: expect.stringContaining('smallest failing input is GiantPayload of 101 characters'),
    },
  ]);
  expect(result.details.payloads).toEqual({ GiantPayload: { crashed: 2 }, EmptyObject: { rejected: 2 } });
});

test.concurrent('a crash that takes two inputs is shrunk to those two', async () => {
  const scenario = {
    ...fuzzer,
    iterations: 8,
    payloads: ['InvalidJson', 'NullParams', 'MissingId', 'EmptyObject'],
  };
  const { result } = await runOnPlain(['two-step-crash'], scenario);
  expect(result.details.failures).toMatchObject([
    { fate: 'crashed', minimal: true, inputs: [{ payload: 'InvalidJson' }, { payload: 'NullParams' }] },
  ]);
});

test.concurrent('a hang is placed, and its payload is not waited for again', async () => {
  const scenario = { ...fuzzer, iterations: 4, payloads: ['StringParams', 'NullParams'] };
  const { result } = await runScenario(fixture('plain.mjs', 'hangs'), scenario, '500ms');
  expect(errorsOf(result)).toMatchObject([
    { kind: 'handler-stuck', location: { line: line("has('hangs')") } },
  ]);
  expect(result.details.payloads).toEqual({ StringParams: { hung: 1 }, NullParams: { rejected: 2 } });
});
