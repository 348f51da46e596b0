import { describe, expect, test } from 'vitest';
import { BLANK_REQUEST, toDraft } from '../../renderer/check/draft.ts';
import { exampleArguments } from '../../renderer/check/example-arguments.ts';
import { readDraft } from '../../renderer/check/read-draft.ts';
import { shortPath } from '../../renderer/run/paths.ts';

const host = { cwd: '/home/ada', windows: false };
const read = (typed) => readDraft({ ...toDraft(BLANK_REQUEST), address: 'node s.js', ...typed }, host);

describe('the form', () => {
  test.each([1, 250, 1_001, 1_500, 10_000, 90_050, 3_600_000])('gives back %d ms as it was stored', (ms) => {
    const request = { ...read({}).request, hangThresholdMs: ms, gracePeriodMs: 0 };
    expect(readDraft(toDraft(request), host).request).toEqual(request);
  });

  test('sends a remote server its headers, and no folder or variables', () => {
    const pairs = [{ name: 'A', value: 'b' }];
    const { target } = read({ address: ' http://localhost:3000/mcp ', env: pairs, headers: pairs });
    expect(target).toMatchObject({ url: 'http://localhost:3000/mcp', headers: { A: 'b' }, cwd: undefined });
    expect(target.env).toEqual({});
  });

  test.each([
    ['address', 'ftp://localhost'],
    ['address', 'node "s.js'],
    ['address', 'A=b'],
    ['args', '[1]'],
    ['args', '{"token": "[redacted]"}'],
    ['concurrent', '0'],
    ['hangThreshold', '2'],
    ['gracePeriod', '-1s'],
    ['env', [{ name: 'KEY=secret', value: '' }]],
  ])('refuses the %s %j', (name, value) => {
    const { errors, request } = read({ [name]: value });
    expect(Object.keys(errors)).toEqual([name]);
    expect(request).toBeUndefined();
  });
});

describe('example arguments', () => {
  const example = (properties, rest = {}) =>
    exampleArguments({ name: 't', inputSchema: { properties, required: Object.keys(properties), ...rest } });

  test('follow the schema', () => {
    const properties = {
      unit: { enum: ['km', 'mi'] },
      size: { type: 'integer', minimum: 10 },
      label: { anyOf: [{ type: 'null' }, { type: 'string', default: 'x' }] },
      tags: { type: 'array', minItems: 1, items: { type: 'boolean' } },
      point: { $ref: '#/$defs/point' },
    };
    const point = { properties: { x: { type: 'number' }, y: { type: 'number' } }, required: ['x'] };
    expect(example(properties, { $defs: { point } })).toEqual({
      unit: 'km',
      size: 10,
      label: 'x',
      tags: [false],
      point: { x: 1 },
    });
  });

  test('stay small for a schema that refers to itself', () => {
    const properties = Object.fromEntries(
      [...'abcdefghijklmnopqrstuvwxyz'].map((key) => [key, { $ref: '#' }]),
    );
    expect(JSON.stringify(example(properties)).length).toBeLessThan(50_000);
  });
});

test.each([
  ['/home/ada/app/src/db.py', 'src/db.py'],
  ['/home/ada/app/.venv/lib/python3.12/site-packages/anyio/core.py', 'anyio/core.py'],
  ['C:\\app\\node_modules\\pg\\lib\\pool.js', 'pg/lib/pool.js'],
  ['/home/ada/apple/db.py', '/home/ada/apple/db.py'],
])('%s is shown as %s', (file, shown) => {
  expect(shortPath(file, [undefined, '/home/ada/app'])).toBe(shown);
});
