import fc from 'fast-check';
import { encodeIntoCompressedBase64 } from 'hdr-histogram-js';
import { describe, expect, test } from 'vitest';
import { compareRuns } from '../../main/load/compare/compare-runs.ts';
import { Tally } from '../../main/load/engine/tally.ts';

const SEEDED = { seed: 7, numRuns: 300 };
const LIMITS = { maxP99RegressionPct: 10, maxErrorRateRegressionPp: 0.5, allowDeadlockIncrease: false };

function run({ p99 = 100, calls = 1_000, failed = 0, deadlocks = 0, rate = 50, ...rest } = {}) {
  return {
    run_id: 'id',
    scenario: { name: 'sustained' },
    latency_ms: { p50: p99 / 4, p95: p99 / 2, p99, max: p99, count: calls - failed },
    throughput: { total_requests: calls, successful_requests: calls - failed, requests_per_sec: rate },
    errors: { total: failed },
    deadlock_count: deadlocks,
    hang_count: 0,
    ...rest,
  };
}

const compare = (baseline, current, limits = {}) => compareRuns(baseline, current, { ...LIMITS, ...limits });
const regressed = (...args) => compare(...args).regressions.map(({ metric }) => metric);
const row = (comparison, name = 'latency_p99_ms') => comparison.metrics.find(({ metric }) => metric === name);

const soundRuns = fc.record({
  p99: fc.integer({ min: 1, max: 5_000_000 }).map((micros) => micros / 1_000),
  calls: fc.integer({ min: 101, max: 1_000_000 }),
  failed: fc.nat(100),
  deadlocks: fc.nat(3),
  rate: fc.nat(100_000),
});

describe('the gate', () => {
  test('passes a change of exactly its limit, and fails the next', () => {
    expect(regressed(run({ p99: 1 }), run({ p99: 1.1, failed: 5 }))).toEqual([]);
    expect(regressed(run({ p99: 1 }), run({ p99: 1.101, failed: 6, deadlocks: 1 }))).toEqual([
      'latency_p99_ms',
      'error_rate_pct',
      'deadlock_count',
    ]);
  });

  test('does not judge latency against a baseline without any, and says so', () => {
    for (const baseline of [run({ p99: 0 }), run({ failed: 1_000 }), run({ p99: 0, calls: 0, rate: 0 })]) {
      const comparison = compare(baseline, run());
      expect(comparison).toMatchObject({
        has_regression: false,
        summary: expect.stringContaining('not judged'),
      });
      expect(row(comparison).direction).toBe('neutral');
      expect(JSON.stringify(comparison)).not.toMatch(/null|NaN|∞/);
    }
  });

  test('finds no change between a run and itself', () => {
    const property = fc.property(soundRuns, (numbers) => {
      const { metrics, comparable } = compare(run(numbers), run(numbers));
      return comparable && metrics.every(({ change, direction }) => change === 0 && direction === 'neutral');
    });
    fc.assert(property, SEEDED);
  });

  test('agrees with the three rules in whole numbers, whatever else differs', () => {
    const property = fc.property(soundRuns, soundRuns, fc.nat(500), fc.boolean(), (a, b, pct, allowed) => {
      const expected = {
        latency_p99_ms: 100 * Math.round(b.p99 * 1_000) > (100 + pct) * Math.round(a.p99 * 1_000),
        error_rate_pct: 200 * (b.failed * a.calls - a.failed * b.calls) > a.calls * b.calls,
        deadlock_count: !allowed && b.deadlocks > a.deadlocks,
      };
      const limits = { maxP99RegressionPct: pct, allowDeadlockIncrease: allowed };
      expect(regressed(run(a), run({ ...b, scenario: { name: 'soak' } }), limits)).toEqual(
        Object.keys(expected).filter((metric) => expected[metric]),
      );
    });
    fc.assert(property, SEEDED);
  });

  test('never passes or praises a run that measured nothing or did not end', () => {
    const flaws = fc.constantFrom(
      { calls: 200, failed: 200 },
      { calls: 0, failed: 0 },
      { latency_ms: { p50: 0, p95: 0, p99: 0, count: 0 } },
      { error: { code: 'interrupted' } },
    );
    const lenient = { maxP99RegressionPct: 1e9, maxErrorRateRegressionPp: 100, allowDeadlockIncrease: true };
    const property = fc.property(soundRuns, soundRuns, flaws, fc.boolean(), (a, b, flaw, both) => {
      const comparison = compare(run({ ...a, ...(both && flaw) }), run({ ...b, ...flaw }), lenient);
      return (
        comparison.has_regression && comparison.metrics.every(({ direction }) => direction !== 'improved')
      );
    });
    fc.assert(property, SEEDED);
  });
});

test('names each way in which two runs were made differently, but none that one does not state', () => {
  const made = (scenario, transport, duration_secs) =>
    run({ scenario, server: { transport }, duration_secs });
  const closed = made({ name: 'sustained', tool: 'a', concurrent: 10, sessions: 1 }, 'stdio', 10);
  const open = made({ name: 'soak', tool: 'b', rate: 10, sessions: 2 }, 'http', 60);
  expect(compare(closed, open)).toMatchObject({
    has_regression: false,
    comparable: false,
    differences: ['scenario', 'tool', 'load', 'sessions', 'transport', 'length'].map((setting) => ({
      setting,
    })),
  });
  expect(compare(made({ name: 'sustained' }, undefined, 14), closed).comparable).toBe(true);
  expect(compare(closed, { ...closed, ...run({ p99: 20_000 }), duration_secs: 30 }).comparable).toBe(true);
});

describe('noise', () => {
  function sampled(millis: number[]) {
    const tally = new Tally();
    for (const ms of millis) tally.add(true, Math.ceil(ms * 1_000));
    const latency_histogram = encodeIntoCompressedBase64(tally.histogram);
    return run({ calls: millis.length, latency_ms: tally.latency(), latency_histogram });
  }

  test('covers the p99s of one server, and not those of a server twice as slow', () => {
    const draws = fc.sample(fc.noBias(fc.integer({ min: 1, max: 1e6 })), { seed: 7, numRuns: 80_000 });
    const exponential = (index: number, count: number, meanMs: number) =>
      sampled(
        draws.slice(index * count, (index + 1) * count).map((draw) => -meanMs * Math.log(draw / (1e6 + 1))),
      );
    const weigh = (slowdown: number) =>
      Array.from({ length: 20 }, (_, pair) => {
        const [baseline, current] = [
          exponential(2 * pair, 2_000, 10),
          exponential(2 * pair + 1, 2_000, 10 * slowdown),
        ];
        return row(compare(baseline, current, { maxP99RegressionPct: 0 })).within_noise;
      });
    expect(weigh(1).filter(Boolean).length).toBeGreaterThanOrEqual(19);
    expect(weigh(2)).toEqual(Array(20).fill(false));
  });

  test('covers a p99 that wanders, and not a stall', () => {
    const wandering = (p99: number, p99s: number[]) =>
      run({
        p99,
        series: p99s.map((p99, at_secs) => ({
          at_secs,
          requests_per_sec: 50,
          latency_ms: { p99, count: 500 },
        })),
      });
    const baseline = wandering(10, [6, 14, 8, 15, 9, 10]);
    const noisy = compare(baseline, wandering(12, [7, 16, 9, 12, 13, 8]));
    expect(noisy).toMatchObject({ has_regression: true, notes: [expect.stringContaining('within noise')] });
    expect(row(compare(baseline, wandering(900, [7, 990, 9, 12, 13, 8]))).within_noise).toBe(false);
  });

  test('covers one more error in a hundred calls, and not the same rise in ten thousand', () => {
    const errors = (calls: number) =>
      row(compare(run({ calls }), run({ calls, failed: calls / 100 })), 'error_rate_pct');
    expect(errors(100)).toMatchObject({ direction: 'regressed', within_noise: true });
    expect(errors(10_000)).toMatchObject({ direction: 'regressed', within_noise: false });
  });

  test('is not claimed from too few samples or a damaged histogram', () => {
    const damaged = { latency_histogram: 'HISTF' };
    const comparison = compare(run(damaged), run({ ...damaged, p99: 900, calls: 20 }));
    expect(row(comparison).within_noise).toBeUndefined();
    expect(comparison.notes).toEqual([expect.stringContaining('20 latency samples, too few')]);
  });
});
