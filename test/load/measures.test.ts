import fc from 'fast-check';
import { expect, test } from 'vitest';
import { noCalls } from '../../main/load/engine/no-calls.ts';
import { Tally } from '../../main/load/engine/tally.ts';
import { gradeOf } from '../../main/load/verdict/grade.ts';

test('percentiles of merged tallies are within 0.1% of the exact ones, and never below them', () => {
  const samples = fc.array(fc.integer({ min: 1, max: 3_600_000_000 }), { minLength: 1, maxLength: 300 });
  const property = fc.property(fc.array(samples, { minLength: 1, maxLength: 3 }), (parts) => {
    const tallies = parts.map((micros) => {
      const tally = new Tally();
      for (const value of micros) tally.add(true, value);
      return tally;
    });
    const latency = Tally.sum(tallies).latency();
    const sorted = parts.flat().sort((a, b) => a - b);
    for (const [key, share] of Object.entries({ p50: 0.5, p95: 0.95, p99: 0.99, max: 1 })) {
      const exactMs = sorted[Math.ceil(share * sorted.length - 1e-9) - 1] / 1_000;
      expect(latency[key]).toBeGreaterThanOrEqual(exactMs);
      expect(latency[key]).toBeLessThanOrEqual(exactMs * 1.001);
    }
    expect(latency.count).toBe(sorted.length);
  });
  fc.assert(property, { seed: 1, numRuns: 50 });
});

test.each([
  [50, 1, 1_000, 'A'],
  [50.1, 0, 1_000, 'B'],
  [1, 2, 1_000, 'B'],
  [1, 0, 49, 'C'],
  [500, 100, 1_000, 'D'],
  [501, 0, 1_000, 'F'],
  [1, 101, 1_000, 'F'],
  [1, 0, 4, 'F'],
])('a p99 of %d ms with %d errors in %d calls is grade %s', (p99, errors, calls, grade) => {
  const totals = noCalls();
  totals.latency_ms.p99 = p99;
  totals.errors.total = errors;
  totals.throughput.total_requests = calls;
  expect(gradeOf(totals)).toBe(grade);
});

test('calls that a stop cut short do not lower the grade', () => {
  const totals = noCalls();
  totals.errors.total = 10;
  totals.throughput.total_requests = 110;
  expect([gradeOf(totals), gradeOf(totals, 10)]).toEqual(['D', 'A']);
});
