import { expect, test } from 'vitest';
import { serverTable } from '../../support/load.ts';
import { clientFixture, runHttpFixture, urlAt } from '../../support/servers.ts';
import { runOnPlain, runScenario } from './fixtures.ts';

const coldStart = { type: 'cold_start', tool: 'echo', args: { text: 'hi' }, iterations: 3 };
const firstMethods = (linesRead) => linesRead.map(([line]) => /"method":"(.+?)"/.exec(line)[1]);

test.concurrent('each start is a fresh process, and only the warm-up asks for the era', async () => {
  const { result, linesRead } = await runOnPlain([], coldStart);
  expect(firstMethods(linesRead)).toEqual(['server/discover', 'initialize', 'initialize']);
  expect(result).toMatchObject({ passed: true, latency_ms: { count: 2 }, throughput: { total_requests: 2 } });
  const { starts } = result.details;
  for (const { start_ms, handshake_ms, first_call_ms, total_ms } of starts) {
    expect(Math.min(start_ms, handshake_ms, first_call_ms)).toBeGreaterThan(0);
    expect(start_ms + handshake_ms + first_call_ms).toBeCloseTo(total_ms, 1);
  }
  expect(result.latency_ms.max / Math.max(...starts.map(({ total_ms }) => total_ms))).toBeCloseTo(1, 1);
});

test.concurrent('with no warm-up, nothing starts before the first measured start and it waits on no detection', async () => {
  const { result, linesRead } = await runOnPlain(['ignores-discover'], { ...coldStart, warmup: false });
  expect(firstMethods(linesRead)).toEqual(['initialize', 'initialize', 'initialize']);
  expect(result.latency_ms.count).toBe(3);
});

test.concurrent('a server that is only stateless is still found', async () => {
  const server = serverTable(clientFixture('v2.js', 'stateless'));
  const { result } = await runScenario(server, { ...coldStart, iterations: 1, warmup: false });
  expect(result).toMatchObject({ passed: true, server: { protocol_version: '2026-07-28' } });
  expect(result.notes).toEqual([expect.stringContaining('refused initialize')]);
});

test('a URL alone gives the times of new sessions, and says so', async () => {
  const { port } = await runHttpFixture('json');
  const { result } = await runScenario({ transport: 'http', url: urlAt(port) }, coldStart);
  expect(result.summary).toMatch(/^2 new sessions/);
  expect(result.notes).toEqual([expect.stringContaining('new sessions')]);
});
