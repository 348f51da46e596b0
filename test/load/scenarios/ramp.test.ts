import { expect, test } from 'vitest';
import { startConfig } from '../../support/load.ts';
import { fixture, runScenario } from './fixtures.ts';

const ramp = {
  type: 'ramp',
  tool: 'limited',
  ramp_from: 1,
  to: 6,
  step: '150ms',
  step_increment: 2,
  breaking_point: { error_rate: 0, max_p99_latency: '20s', window_secs: 5 },
};

test.concurrent('a ramp stops at the first step over its budget, and names the last good one', async () => {
  const { result, code } = await runScenario(fixture('overload.mjs'), ramp);
  expect(result.phases.map(({ concurrent }) => concurrent)).toEqual([1, 3, 5]);
  expect(result.details.break_point).toMatchObject({ concurrent: 5, last_good: { concurrent: 3 } });
  expect(result.notes).toEqual([expect.stringMatching(/break point is at 5 in flight: its error rate/)]);
  expect(code).toBe(0);
});

test.concurrent('a sound server reaches the last level, which need not be a whole step away', async () => {
  const { result } = await runScenario(fixture('overload.mjs', '--sound'), ramp);
  expect(result.phases.map(({ concurrent }) => concurrent)).toEqual([1, 3, 5, 6]);
  expect(result).toMatchObject({ passed: true, details: { break_point: null } });
});

test.concurrent('a server that dies breaks at that level, and fails the run', async () => {
  const { result, code } = await runScenario(fixture('overload.mjs'), { ...ramp, tool: 'mortal' });
  expect(result.details.break_point).toMatchObject({ reason: 'the server died or stopped answering' });
  expect(result.findings[0]).toMatchObject({ kind: 'crashed' });
  expect(code).toBe(1);
});

test.concurrent('the rate form makes every call of every step', async () => {
  const { result } = await runScenario(fixture('overload.mjs', '--sound'), {
    type: 'ramp',
    tool: 'limited',
    from_rate: 50,
    to_rate: 150,
    step_increment: 50,
    step_duration: '200ms',
  });
  expect(result.phases.map(({ rate, successful_requests }) => [rate, successful_requests])).toEqual([
    [50, 10],
    [100, 20],
    [150, 30],
  ]);
  expect(result.details).toEqual({});
});

test.concurrent('a range that makes no sense is refused with all its problems', async () => {
  const scenario = {
    type: 'ramp',
    tool: 'limited',
    from: 2,
    from_rate: 1,
    to_rate: 5_000,
    step_increment: 1,
  };
  const { stderr, code } = await startConfig({ server: fixture('overload.mjs'), scenario }).finished;
  for (const problem of [/cannot\s+be\s+mixed/, /step_duration/, /5,000\s+steps/])
    expect(stderr).toMatch(problem);
  expect(code).toBe(2);
});
