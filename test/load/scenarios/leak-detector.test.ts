import { expect, test } from 'vitest';
import { reportDrift } from '../../../main/load/analysis/drift.ts';
import { judgeHandles, judgeMemory } from '../../../main/load/analysis/leak-detector.ts';
import recorded from './recorded-memory.json' with { type: 'json' };

const NODE_SLACK_MB = 96;
const shape = (levelAt, length = 40) => Array.from({ length }, (_, index) => levelAt(index));
const soakOf = (key, levels, rest = {}, inFlightAt = () => 1) => ({
  points: levels.map((level, index) => ({ total_requests: 100, in_flight: inFlightAt(index), [key]: level })),
  heap: [],
  before: { [key]: 20 },
  rested: { [key === 'rss_mb' ? 'rssMb' : key]: levels.at(-1) },
  processes: 1,
  slackMb: 2,
  ...rest,
});

test.each(Object.entries(recorded))('%s: no leak at any length, until one is added', (_, { rss_mb }) => {
  const verdictOn = (levels) => judgeMemory(soakOf('rss_mb', levels, { slackMb: NODE_SLACK_MB })).verdict;
  for (let length = 1; length <= rss_mb.length; length++) {
    expect(verdictOn(rss_mb.slice(0, length))).not.toBe('leak');
  }
  expect(verdictOn(rss_mb.map((mb, index) => mb + 5 * index))).toBe('leak');
});

test.each([
  ['a steady rise', 'leak', shape((at) => 60 + 0.2 * at)],
  ['a saw on a rise', 'leak', shape((at) => 60 + at + 10 * (at % 4))],
  ['the stairs of a collected heap', 'leak', shape((at) => 60 + 10 * Math.floor(at / 7))],
  ['a saw', 'none', shape((at) => 60 + 10 * (at % 7))],
  ['a cache that fills', 'none', shape((at) => 60 + Math.min(at, 22))],
  ['a cache that fills late', 'unclear', shape((at) => 60 + Math.min(at, 30))],
  ['a cache that fills ever more slowly', 'none', shape((at) => 160 - 100 * 0.9 ** at)],
  ['two steps', 'unclear', shape((at) => 60 + 30 * Math.floor(at / 15))],
  ['a slight rise', 'unclear', shape((at) => 60 + 0.04 * at)],
  ['a second and a half', 'too-short', [60, 70, 80]],
])('%s in resident memory is judged %s', (_, verdict, levels) => {
  expect(judgeMemory(soakOf('rss_mb', levels)).verdict).toBe(verdict);
});

test('a rise is no leak if a rest undoes it, or a queue explains it', () => {
  const levels = shape((at) => 60 + at);
  expect(judgeMemory(soakOf('rss_mb', levels, { rested: { rssMb: 65 } })).verdict).toBe('unclear');
  expect(judgeMemory(soakOf('rss_mb', levels, {}, (at) => 20 * at)).verdict).toBe('backlog');
});

test.each([
  ['leak', [13.86, 14.42, 14.96, 15.53]],
  ['none', [14.61, 14.66, 14.74, 14.75]],
  ['none', [15.78, 17.27, 17.29, 17.29]],
  ['unclear', [14, 14.2, 14.4, 14.6]],
])('a live heap is judged %s at %j', (verdict, levels) => {
  const heap = levels.map((level, index) => ({ level, calls: 250 * (index + 1) }));
  expect(judgeMemory(soakOf('rss_mb', [], { heap })).verdict).toBe(verdict);
});

test.each([
  ['one in a hundred calls', true, shape((at) => 20 + at), () => 1],
  ['a leak that has hit the limit', true, shape((at) => Math.min(1_024, 20 + 200 * at)), () => 1],
  ['a pool that fills', false, shape((at) => 20 + Math.min(100, 10 * at)), () => 1],
  ['the sockets of a large load', false, shape(() => 2_020), () => 2_000],
  ['the sockets of a load that grows', false, shape((at) => 20 + at), (at) => at],
])('descriptors with %s leak: %s', (_, leaks, levels, inFlightAt) => {
  expect(judgeHandles(soakOf('descriptors', levels, {}, inFlightAt))).toHaveLength(Number(leaks));
});

test('a leak is still one when the last interval of a short run has one call, which leaks nothing', () => {
  const soak = soakOf(
    'descriptors',
    shape((at) => 20 + 50 * at, 8),
  );
  soak.points.push({ ...soak.points.at(-1), total_requests: 1 });
  expect(judgeHandles(soak)).toHaveLength(1);
});

test.each([
  [8, [expect.stringContaining('rose by 8ms a second')]],
  [2, []],
])('latency that rises by %d ms a second is held against the limit', (slope, notes) => {
  const points = shape((at) => ({
    at_secs: (at + 1) / 2,
    total_requests: 10,
    latency_ms: { count: 10, mean: 20 + (slope * at) / 2 },
  }));
  const report = { notes: [], details: {}, tables: [] };
  reportDrift(report, points, 10_000, 5);
  expect(report.notes).toEqual(notes);
  expect(report.tables[0].rows.map((row) => row.slice(0, 2))).toEqual([
    ['10s', 200],
    ['20s', 200],
  ]);
});
