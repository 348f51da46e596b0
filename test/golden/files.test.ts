import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { fitToOllama } from '../../main/golden/ollama-schema.ts';
import { readCases, readGoldenResult } from '../../main/workbench/golden.ts';
import { goldenCasesSchema, goldenResultSchema } from '../../shared/golden.ts';
import { compareGolden, wilsonInterval } from '../../shared/golden-rates.ts';
import { projectRoot } from '../support/files.ts';
import { failureOf, folderWith, labResult } from './fixtures.ts';

const CASE = { id: 'a', prompt: 'Open it', expectTool: 'get_note' };

test.each([
  [readCases, '[{"id": "a", "prom', 'is cut off'],
  [readCases, `${'['.repeat(300)}${']'.repeat(300)}`, 'nested more than'],
  [readCases, { tools: [] }, 'it must be a list'],
  [readCases, [], 'it is empty'],
  [readCases, [CASE, { id: 'b', prompt: 5 }], "case 2's prompt must be text; case 2's expectTool is missing"],
  [readCases, [{ ...CASE, expectedArgs: {} }], 'unknown key "expectedArgs" (did you mean "expectArgs"?)'],
  [readCases, [CASE, CASE], 'case 2 repeats the id "a"'],
  [readCases, [{ ...CASE, forbiddenTools: ['get_note'] }], 'forbids the tool that it expects'],
  [readCases, [{ ...CASE, expectTool: null, requiredArgs: ['id'] }], 'expects arguments but no tool'],
  [readGoldenResult, [CASE], 'is not a golden result: it must be an object'],
  [readGoldenResult, { ...labResult({ a: [true] }), formatVersion: 2 }, 'not one that this release reads'],
])('bad file %#: its name, the cause and a hint', async (read, content, words) => {
  const file = join(folderWith({ 'input.json': content }), 'input.json');
  const { message, hint } = await failureOf(read(file));
  expect(message).toContain(file);
  expect(message).toContain(words);
  expect(hint).toMatch(/\w/);
});

test("the intervals are Wilson's", () => {
  // Examples from Newcombe's 1998 comparison of methods.
  expect(wilsonInterval(81 / 263, 263)).toEqual([0.2553, 0.3662]);
  expect(wilsonInterval(0, 20)).toEqual([0, 0.1611]);
  expect(wilsonInterval(1, 20)).toEqual([0.8389, 1]);
});

test('any drop is a regression, unless it is allowed', () => {
  const passing = (count, of = 10) =>
    labResult({ a: Array.from({ length: of }, (_, index) => index < count) });
  const verdict = (...runs) => {
    const { passed, cases } = compareGolden(...runs);
    return { passed, withinNoise: cases[0].baseline.withinNoise };
  };
  expect(verdict(passing(8), passing(7))).toEqual({ passed: false, withinNoise: true });
  expect(verdict(passing(10), passing(1))).toEqual({ passed: false, withinNoise: false });
  expect(verdict(passing(8), passing(7), 10).passed).toBe(true);
  expect(verdict(passing(8), passing(6), 10).passed).toBe(false);
  expect(verdict(passing(1, 3), passing(3, 9)).passed).toBe(true);
  expect(compareGolden({ ...passing(1), model: 'other' }, passing(2)).notes).toEqual([
    'The baseline was made with another model, other.',
  ]);
  const outage = passing(0);
  outage.cases[0].runs[0].reason = 'error: fetch failed';
  expect(compareGolden(outage, passing(2)).notes).toEqual([expect.stringContaining('may be too low')]);
});

test('references that double at each step stay small for Ollama', () => {
  const next = (level) => ({ $ref: `#/$defs/${level}` });
  const $defs = Array.from({ length: 60 }, (_, level) => ({
    properties: { a: next(level + 1), b: next(level + 1) },
  }));
  const dropped = new Set();
  expect(JSON.stringify(fitToOllama({ $defs: { ...$defs }, ...next(0) }, dropped)).length).toBeLessThan(
    10_000,
  );
  expect([...dropped]).toEqual(['$ref']);
});

test.each([
  ['golden-cases', goldenCasesSchema],
  ['golden-result', goldenResultSchema],
])('the published schema of %s is current', (title, schema) => {
  const file = join(projectRoot, 'resources', 'schemas', `${title}.schema.json`);
  const generated = z.toJSONSchema(schema.meta({ title }), { io: 'input' });
  if (process.env.UPDATE_SCHEMAS) writeFileSync(file, JSON.stringify(generated, null, 2));
  const published = JSON.parse(readFileSync(file, 'utf8'));
  expect(published, 'Run this test with UPDATE_SCHEMAS=1, then "npm run format".').toEqual(generated);
});
