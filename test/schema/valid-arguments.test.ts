import { describe, expect, test } from 'vitest';
import { validArguments } from '../../main/schema/valid-arguments.ts';

describe('example arguments', () => {
  const example = (properties, rest = {}) =>
    validArguments({ name: 't', inputSchema: { properties, required: Object.keys(properties), ...rest } })[0];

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
      tags: expect.arrayContaining([false]),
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
