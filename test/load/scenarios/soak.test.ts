import { expect, test } from 'vitest';
import { runHttpFixture, urlAt } from '../../support/servers.ts';
import { errorsOf, fixture, runScenario } from './fixtures.ts';

// At a fixed rate, every machine makes the same number of calls.
const soak = { type: 'soak', duration: '4s', tool: 'keep', rate: 150 };

test('a server that leaks fails with no thresholds set, and its twin with a bounded cache passes', async () => {
  const [leaky, sound] = await Promise.all(
    [[], ['--sound']].map((flags) => runScenario(fixture('leaks.mjs', ...flags), soak)),
  );
  const kinds = ['memory-leak', ...(process.platform === 'linux' ? ['handle-leak'] : [])];
  expect(errorsOf(leaky.result).map(({ kind }) => kind)).toEqual(kinds);
  expect(leaky.result.details.memory.kb_per_call / 256).toBeCloseTo(1, 0);
  expect(leaky.code).toBe(1);
  // A machine that gets through few calls is still warming up, which is rightly said to be unclear.
  const verdict = expect.stringMatching(/^(none|unclear)$/);
  expect(sound.result).toMatchObject({ passed: true, details: { memory: { verdict, measure: 'heap' } } });
});

test('a soak says that it cannot see into a server that it did not start', async () => {
  const { port } = await runHttpFixture('json');
  const scenario = { type: 'soak', tool: 'echo', rate: 50, duration: '200ms' };
  const { result } = await runScenario({ transport: 'http', url: urlAt(port) }, scenario);
  expect(result).toMatchObject({ passed: true, throughput: { total_requests: 10 } });
  expect(result.notes).toEqual([expect.stringContaining('cannot be seen')]);
});
