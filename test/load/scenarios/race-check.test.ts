import { expect, test } from 'vitest';
import { canonical, differences } from '../../../main/load/analysis/json-difference.ts';
import { fixture, runScenario } from './fixtures.ts';

const raceCheck = { type: 'race_check', tool: 'report', concurrent: 4 };

test.concurrent('shared state shows as a path inside the text, which does not differ in series', async () => {
  const { result, code } = await runScenario(fixture('races.mjs'), raceCheck);
  expect(result).toMatchObject({
    divergence_count: 3,
    throughput: { total_requests: 4 },
    details: { differing_paths: ['$.content[0].text.summary.rows'], differs_in_series: false },
    findings: [{ kind: 'nondeterministic', severity: 'error', tool: 'report' }],
  });
  expect(code).toBe(1);
});

test.concurrent('its twin passes, though the order of its keys varies', async () => {
  const { result, code } = await runScenario(fixture('races.mjs', '--sound'), raceCheck);
  expect(result.divergence_count).toBeUndefined();
  expect(code).toBe(0);
});

test.concurrent('a counter is said to differ in series too', async () => {
  const { result } = await runScenario(fixture('races.mjs'), { ...raceCheck, tool: 'ticket' });
  expect(result.details.differs_in_series).toBe(true);
  expect(result.findings[0].evidence.observations).toEqual([
    '$.content[0].text.number is 1 in one result and 2 in another.',
  ]);
});

test.each([
  [{ a: [1] }, { a: [1, 2] }, ['$.a[1]']],
  [{ 'a b': null }, {}, ['$["a b"]']],
  [{ a: { b: 1 } }, { a: [1] }, ['$.a']],
  ['{"id":9007199254740993}', '{"id":9007199254740992}', ['$']],
  ['{ "a": 1, "b": 2 }', '{"b":2,"a":1}', []],
])('%j and %j differ at %j', (left, right, paths) => {
  expect([...differences(canonical(left), canonical(right))].map(({ path }) => path)).toEqual(paths);
});
