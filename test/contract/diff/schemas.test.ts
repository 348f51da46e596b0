// biome-ignore-all lint/suspicious/noThenProperty: it is a JSON Schema keyword.
import { describe, expect, test } from 'vitest';
import { brief, diffInputs, diffOutputs, diffTool, grave, object } from './support.ts';

const string = (more = {}) => ({ type: 'string', ...more });
const number = (more = {}) => ({ type: 'number', ...more });
const integer = (more = {}) => ({ type: 'integer', ...more });
const array = (items, more = {}) => ({ type: 'array', items, ...more });
const map = (values, more = {}) => ({ type: 'object', additionalProperties: values, ...more });
const closed = { additionalProperties: false };
const flags = object(
  Object.fromEntries([...'abcdef'].map((name) => [name, { type: 'boolean' }])),
  [...'abcdef'],
  closed,
);
const variant = (kind, properties = {}) => object({ kind: { const: kind }, ...properties }, ['kind']);
const either = (...anyOf) => ({ anyOf });
const [cat, dog] = [variant('cat', { lives: integer() }), variant('dog', { name: string() })];
const ab = { a: string(), b: string() };
const ifA = (then) => object({ a: string(), b: number() }, [], { if: { required: ['a'] }, then });

/** As one argument beside a required one, so that a witness must be a whole call. */
const call = (v) => object({ id: string({ pattern: '^[A-Z]{2}-\\d+$' }), v }, ['id']);

describe('a schema that accepts less', () => {
  test.each([
    ['number to integer', number(), integer(), 'arg-type-changed v'],
    ['a first type', {}, string(), 'arg-type-changed v'],
    ['a boolean schema', true, string(), 'arg-type-changed v'],
    ['null in a type list', { type: ['string', 'null'] }, string(), 'arg-type-changed v'],
    ['null in anyOf', either(object(ab), { type: 'null' }), object(ab), 'arg-type-changed v'],
    ['nullable', string({ nullable: true }), string(), 'arg-type-changed v'],
    ['an enum value', { enum: ['a', 'b', 'c'] }, { enum: ['a'] }, 'arg-enum-narrowed v'],
    ['a const in a union', either({ const: 1 }, { const: 2 }), { const: 1 }, 'arg-enum-narrowed v'],
    ['a first enum', string(), string({ enum: ['a'] }), 'arg-enum-narrowed v'],
    ['numbers to a list', number(), { enum: [1, 2] }, 'arg-enum-narrowed v'],
    ['a boolean to true', { type: 'boolean' }, { const: true }, 'arg-enum-narrowed v'],
    [
      'an enum against a bound',
      { enum: [1, 2, 9] },
      integer({ minimum: 1, maximum: 2 }),
      'arg-enum-narrowed v',
    ],
    ['a maximum', integer({ maximum: 100 }), integer({ maximum: 50 }), 'arg-bound-narrowed v'],
    [
      'a bound made exclusive',
      number({ minimum: 0 }),
      number({ exclusiveMinimum: 0 }),
      'arg-bound-narrowed v',
    ],
    ['a thin slice', number({ maximum: 0.0002 }), number({ maximum: 0.0001 }), 'arg-bound-narrowed v'],
    ['a multiple', number({ multipleOf: 0.01 }), number({ multipleOf: 0.1 }), 'arg-bound-narrowed v'],
    ['a length', string(), string({ maxLength: 100_000 }), 'arg-bound-narrowed v'],
    [
      'a length under a pattern',
      string({ pattern: '^(ab)+$' }),
      string({ pattern: '^(ab)+$', maxLength: 300 }),
      'arg-bound-narrowed v',
    ],
    [
      'a length under a format',
      string({ format: 'email' }),
      string({ format: 'email', maxLength: 64 }),
      'arg-bound-narrowed v',
    ],
    [
      'a pattern',
      string({ pattern: '^[a-z_]+$' }),
      string({ pattern: '^[a-z]+$' }),
      'arg-pattern-narrowed v',
    ],
    [
      'a lookahead',
      string({ pattern: '^(?=.*[A-Z]).{8,}$' }),
      string({ pattern: '^(?=.*[A-Z])(?=.*\\d).{8,}$' }),
      'arg-pattern-narrowed v',
    ],
    [
      'a pattern beside a format',
      string({ format: 'uri' }),
      string({ format: 'uri', pattern: '^https://' }),
      'arg-pattern-narrowed v',
    ],
    ['a format', string(), string({ format: 'date-time' }), 'arg-format-narrowed v'],
    ['items', array({ type: ['string', 'number'] }), array(string()), 'arg-type-changed v[]'],
    [
      'a size of distinct items',
      array(object(ab), { uniqueItems: true }),
      array(object(ab), { uniqueItems: true, maxItems: 5 }),
      'arg-bound-narrowed v',
    ],
    [
      'a large size of distinct items',
      array(string(), { uniqueItems: true }),
      array(string(), { uniqueItems: true, maxItems: 300 }),
      'arg-bound-narrowed v',
    ],
    [
      'a large size of distinct objects',
      array(object({ on: { type: 'boolean' }, at: array(integer(), { minItems: 1 }) }, ['on', 'at']), {
        uniqueItems: true,
      }),
      array(object({ on: { type: 'boolean' }, at: array(integer(), { minItems: 1 }) }, ['on', 'at']), {
        uniqueItems: true,
        maxItems: 100,
      }),
      'arg-bound-narrowed v',
    ],
    [
      'a large size of distinct objects with few values each',
      array(flags, { uniqueItems: true }),
      array(flags, { uniqueItems: true, maxItems: 50 }),
      'arg-bound-narrowed v',
    ],
    ...['uuid', 'email', 'date'].map((format) => [
      `a large size of distinct values of the format ${format}`,
      array(string({ format }), { uniqueItems: true }),
      array(string({ format }), { uniqueItems: true, maxItems: 100 }),
      'arg-bound-narrowed v',
    ]),
    ['uniqueItems', array(string()), array(string(), { uniqueItems: true }), 'arg-narrowed v'],
    ['contains', array(string()), array(string(), { contains: { const: 'x' } }), 'arg-narrowed v'],
    ['a draft-07 tuple', array([string(), number()]), array([string(), integer()]), 'arg-type-changed v[1]'],
    [
      'a closed tuple',
      array({}, { prefixItems: [string()] }),
      array(false, { prefixItems: [string()] }),
      'arg-bound-narrowed v',
    ],
    ['the values of a map', map(number()), map(number({ minimum: 0 })), 'arg-bound-narrowed v.*'],
    [
      'a key of a map',
      map(number()),
      map(number(), { properties: { a: integer() } }),
      'arg-type-changed v.a',
    ],
    [
      'patternProperties',
      map(true),
      map(true, { patternProperties: { '^x-': string() } }),
      'arg-type-changed v.*',
    ],
    ['propertyNames', map(number()), map(number(), { propertyNames: { maxLength: 3 } }), 'arg-narrowed v'],
    ['additionalProperties', object(ab), object(ab, [], closed), 'arg-object-closed v'],
    [
      'unevaluatedProperties',
      { allOf: [object(ab)] },
      { allOf: [object(ab)], unevaluatedProperties: false },
      'arg-object-closed v',
    ],
    ['required, deep down', array(object(ab)), array(object(ab, ['b'])), 'arg-now-required v[].b'],
    ['dependentRequired', object(ab), object(ab, [], { dependentRequired: { a: ['b'] } }), 'arg-narrowed v'],
    [
      'one of two required',
      object(ab),
      object(ab, [], either({ required: ['a'] }, { required: ['b'] })),
      'arg-narrowed v',
    ],
    ['a variant', { oneOf: [cat, dog] }, { oneOf: [dog] }, 'arg-variant-removed v'],
    [
      'inside a variant',
      { oneOf: [cat, dog] },
      { oneOf: [dog, variant('cat', { lives: integer({ maximum: 9 }) })] },
      'arg-bound-narrowed v.lives',
    ],
    [
      'an untagged variant',
      either(object({ a: string() }, ['a']), object({ b: string() }, ['b'])),
      object({ b: string() }, ['b']),
      'arg-variant-removed v',
    ],
    [
      'anyOf to oneOf',
      either(number({ minimum: 0 }), number({ maximum: 5 })),
      { oneOf: [number({ minimum: 0 }), number({ maximum: 5 })] },
      'arg-narrowed v',
    ],
    [
      'allOf',
      { allOf: [object(ab)] },
      { allOf: [object(ab), { properties: { a: { minLength: 1 } } }] },
      'arg-bound-narrowed v.a',
    ],
    ['not', string(), string({ not: { const: 'root' } }), 'arg-narrowed v'],
    [
      'a then',
      ifA({ properties: { b: { maximum: 9 } } }),
      ifA({ properties: { b: { maximum: 5 } } }),
      'arg-bound-narrowed v.b',
    ],
    ['an odd name', object({ 'a.b': number() }), object({ 'a.b': integer() }), 'arg-type-changed v["a.b"]'],
  ])('%s', (_, wide, narrow, expected) => {
    expect(brief(diffInputs(call(wide), call(narrow)))).toEqual([`${expected}!`]);
    expect(diffInputs(call(narrow), call(wide)).map(({ severity }) => severity)).toEqual(['changed']);
    expect(grave(diffOutputs(call(wide), call(narrow)))).toEqual([]);
    expect(diffOutputs(call(narrow), call(wide))).toMatchObject([{ severity: 'breaking', witness: {} }]);
  });
});

describe('a respelling', () => {
  test.each([
    ['order', object(ab, ['a', 'b']), object({ b: string(), a: string() }, ['b', 'a'])],
    [
      'a type list',
      { type: ['string', 'null'], maxLength: 3 },
      either({ type: 'null' }, string({ maxLength: 3 })),
    ],
    ['nullable', string({ nullable: true }), { type: ['null', 'string'] }],
    ['nullable without a type', { allOf: [string()], nullable: true }, { type: ['null', 'string'] }],
    ['const', { enum: ['a'] }, string({ const: 'a' })],
    ['consts', { enum: ['a', 'b'] }, { oneOf: [{ const: 'b', title: 'B' }, { const: 'a' }] }],
    ['booleans', { type: 'boolean' }, { enum: [false, true] }],
    ['a range', integer({ minimum: 1, maximum: 3 }), { enum: [1, 2, 3] }],
    ['exclusive bounds', integer({ exclusiveMinimum: 0 }), integer({ minimum: 1 })],
    ['draft-04 bounds', number({ minimum: 0, exclusiveMinimum: true }), number({ exclusiveMinimum: 0 })],
    ['a split range', number(), either(number({ maximum: 0 }), number({ minimum: 0 }))],
    ['integer within number', number(), { type: ['integer', 'number'] }],
    ['multipleOf 1', integer(), number({ multipleOf: 1 })],
    ['idle bounds', string({ format: 'uuid' }), string({ format: 'uuid', minLength: 0, maxLength: 36 })],
    ['a pattern', string({ pattern: '^\\d\\d*$' }), string({ pattern: '^[0-9]+$', minLength: 1 })],
    ['a loose escape', string({ pattern: '^[a\\_]\\-$' }), string({ pattern: '^(?P<x>a|_)-$' })],
    ['a pattern for an enum', { enum: ['on', 'off'] }, string({ pattern: '^on$|^off$' })],
    [
      'a tuple',
      array([string()], { additionalItems: false }),
      { type: 'array', prefixItems: [string()], maxItems: 1 },
    ],
    ['allOf', object(ab, ['a']), { allOf: [object({ a: string() }, ['a']), object({ b: string() })] }],
    ['a tagged union', either(cat, dog), { oneOf: [dog, cat] }],
    ['a split variant', object({ kind: { enum: ['a', 'b'] } }, ['kind']), either(variant('a'), variant('b'))],
    [
      'dependencies',
      object(ab, [], { dependencies: { a: ['b'] } }),
      object(ab, [], { if: { required: ['a'] }, then: { required: ['b'] } }),
    ],
    [
      'an open object',
      object(ab),
      object(ab, [], { additionalProperties: true, propertyNames: string(), title: 'T' }),
    ],
  ])('of %s is no change', (_, one, other) => {
    for (const diff of [diffInputs, diffOutputs]) {
      expect([...diff(call(one), call(other)), ...diff(call(other), call(one))]).toEqual([]);
    }
  });
});

describe('$ref', () => {
  const tree = (value, home = '$defs', name = 'Node') => {
    const self = { $ref: `#/${home}/${name}` };
    return object({ root: self }, [], {
      [home]: { [name]: object({ value, children: array(self) }, ['value']) },
    });
  };

  test('a move into $defs is no change, and siblings count', () => {
    const moved = (more) =>
      object({ v: { $ref: '#/$defs/a~1b%20c', ...more } }, [], { $defs: { 'a/b c': string() } });
    expect(diffInputs(object({ v: string() }), moved())).toEqual([]);
    expect(brief(diffInputs(moved(), moved({ maxLength: 3 })))).toEqual(['arg-bound-narrowed v!']);
  });

  test('a shared definition is reported at each use', () => {
    const shared = (zip) =>
      object({ from: { $ref: '#at' }, to: { $ref: '#at' } }, [], {
        $defs: { at: object({ zip }, [], { $anchor: 'at' }) },
      });
    expect(brief(diffInputs(shared(number()), shared(string())))).toEqual([
      'arg-type-changed from.zip!',
      'arg-type-changed to.zip!',
    ]);
  });

  test('a recursive definition is reported once, and may be renamed', () => {
    expect(brief(diffInputs(tree(number()), tree(integer())))).toEqual(['arg-type-changed root.value!']);
    expect(diffInputs(tree(number()), tree(number(), 'definitions', 'Tree'))).toEqual([]);
  });

  test('a change below the first level of a recursion is found', () => {
    const list = object({ value: number(), next: { $ref: '#' } });
    const short = object({
      value: number(),
      next: object({ value: number(), next: object({ value: integer(), next: {} }) }),
    });
    expect(brief(grave(diffInputs(list, short))).filter((line) => line.endsWith('!'))).toEqual([
      'arg-type-changed next.next.value!',
    ]);
  });

  test('one that leads outside is undecided where it changed, and only there', () => {
    const remote = (file, more) => object({ v: { $ref: `https://schemas.invalid/${file}` }, ...more });
    expect(grave(diffInputs(remote('a'), remote('b')))).toMatchObject([
      { kind: 'schema-undecided', path: 'v', detail: expect.stringContaining('none is fetched') },
    ]);
    expect(brief(diffInputs(remote('a'), remote('a', { w: string() })))).toEqual(['arg-added w']);
  });

  test('a circle with no value in it is undecided', () => {
    const circle = object({ v: { $ref: '#/$defs/a' } }, [], {
      $defs: { a: { $ref: '#/$defs/b' }, b: { $ref: '#/$defs/a' } },
    });
    expect(brief(diffInputs(object({ v: string() }), circle))).toEqual(['schema-undecided v']);
  });
});

describe('what people mean, where it differs from the letter', () => {
  test('a new optional argument is a change, wherever it is', () => {
    const more = { extra: integer() };
    const pairs = [
      [object({}), object(more)],
      [object(ab, [], closed), object({ ...ab, ...more }, [], closed)],
      [object(ab), object({ ...ab, ...more }, [], { dependentRequired: { extra: ['a'] } })],
      [{ oneOf: [cat, dog] }, { oneOf: [cat, variant('dog', { name: string(), ...more })] }],
      [ifA({ required: ['b'] }), ifA({ required: ['b'], properties: more })],
    ];
    for (const [before, after] of pairs)
      expect(diffInputs(call(before), call(after))).toMatchObject([
        { severity: 'changed', kind: 'arg-added', path: 'v.extra' },
      ]);
  });

  test('a new variant breaks no call, though an open one could overlap it', () => {
    const by = (name) => object({ [name]: string() }, [name]);
    expect(grave(diffInputs({ oneOf: [by('a'), by('b')] }, { oneOf: [by('a'), by('b'), by('c')] }))).toEqual(
      [],
    );
    const tagged = (...kinds) => ({
      oneOf: kinds.map((kind) => object({ kind: { const: kind } })),
      discriminator: { propertyName: 'kind' },
    });
    expect(grave(diffInputs(tagged('cat'), tagged('cat', 'dog')))).toEqual([]);
  });

  test('a name that only a rule mentions was being sent', () => {
    const [a, b] = [{ required: ['a'] }, { required: ['b'] }];
    const findings = diffInputs(either(a, b), either(a, object({ b: string() }, ['b'])));
    expect(grave(findings)).toMatchObject([{ severity: 'breaking', witness: {} }]);
  });

  test('a removed argument breaks, with a witness only if it is refused', () => {
    expect(brief(diffInputs(object(ab, ['b']), object({ a: string() })))).toEqual(['arg-removed b']);
    expect(brief(diffInputs(object(ab, [], closed), object({ a: string() }, [], closed)))).toEqual([
      'arg-removed b!',
    ]);
  });

  test('a result may gain a field, and may not lose one', () => {
    const [small, large] = [object({ a: string() }, ['a'], closed), object(ab, ['a', 'b'], closed)];
    expect(diffOutputs(small, large)).toMatchObject([
      { severity: 'changed', kind: 'output-field-added', path: 'b' },
    ]);
    expect(brief(diffOutputs(large, small))).toEqual(['output-field-removed b!']);
    expect(brief(diffOutputs(object(ab), object({ a: string() })))).toEqual(['output-field-removed b']);
  });

  test('a new required argument breaks even where no example can be built', () => {
    const id = { $ref: 'https://schemas.invalid/id' };
    expect(diffInputs(object({ id }, ['id']), object({ id, b: string() }, ['id', 'b']))).toMatchObject([
      { severity: 'breaking', kind: 'arg-added' },
    ]);
  });
});

describe('hard input', () => {
  test('a pattern that backtracks for ever gives a warning', () => {
    const long = { enum: [`${'a'.repeat(60)}!`] };
    expect(grave(diffInputs(call(long), call(string({ pattern: '^(a+)+$' }))))).toMatchObject([
      { kind: 'schema-undecided', detail: expect.stringContaining('takes too long') },
    ]);
  });

  test('definitions that double at each of 40 levels', () => {
    const levels = (leaf) => {
      const $defs = { 40: leaf };
      for (let level = 0; level < 40; level++) {
        const next = { $ref: `#/$defs/${level + 1}` };
        $defs[level] = object({ left: next, right: either(next, { type: 'null' }) });
      }
      return { $ref: '#/$defs/0', $defs };
    };
    const findings = diffTool({ inputSchema: levels(number()) }, { inputSchema: levels(integer()) });
    expect(new Set(findings.map(({ kind }) => kind))).toEqual(new Set(['arg-type-changed']));
    expect(findings.length).toBeLessThanOrEqual(50);
  });

  test('30 definitions that all refer to each other', () => {
    const names = Array.from({ length: 30 }, (_, index) => `t${index}`);
    const links = Object.fromEntries(names.map((name) => [name, { $ref: `#/$defs/${name}` }]));
    const web = (size) =>
      object(links, [], {
        $defs: Object.fromEntries(
          names.map((name) => [
            name,
            object({ ...links, [`${name}_size`]: name === 't29' ? size : number() }),
          ]),
        ),
      });
    expect(brief(diffInputs(web(number()), web(integer())))).toEqual(['arg-type-changed t29.t29_size!']);
  });

  test('a union of 300 variants', () => {
    const union = (last) => ({
      oneOf: Array.from({ length: 300 }, (_, index) =>
        variant(`k${index}`, { n: index < 299 ? number() : last }),
      ),
    });
    expect(brief(diffInputs(call(union(number())), call(union(integer()))))).toEqual([
      'arg-type-changed v.n!',
    ]);
  });

  test('an object that becomes a list of 300 objects', () => {
    const upTo = (maximum) => call(object({ a: integer({ minimum: 0, maximum }) }, ['a'], closed));
    const listed = call({ enum: Array.from({ length: 300 }, (_, a) => ({ a })) });
    expect(brief(diffInputs(upTo(300), listed))).toEqual(['arg-enum-narrowed v!']);
    expect(diffInputs(upTo(299), listed)).toEqual([]);
  });

  test('30 unions that multiply', () => {
    const product = (n) =>
      object({ n }, [], {
        allOf: Array.from({ length: 30 }, (_, index) =>
          either(
            object({ [`a${index}`]: string() }, [`a${index}`]),
            object({ [`b${index}`]: string() }, [`b${index}`]),
          ),
        ),
      });
    expect(brief(diffInputs(product(number()), product(integer())))).toEqual(['arg-type-changed n!']);
  });

  test('names that objects inherit', () => {
    const odd = (type) =>
      JSON.parse(`{"properties":{"__proto__":{"type":"string"},"constructor":{"type":"${type}"}}}`);
    expect(brief(diffTool({ inputSchema: odd('number') }, { inputSchema: odd('string') }))).toEqual([
      'arg-type-changed constructor!',
    ]);
  });

  test.each([
    null,
    7,
    'text',
    [[]],
    { type: 'str' },
    { properties: [], required: 'a', enum: 3, anyOf: {}, items: 1, pattern: '(', $ref: 1 },
  ])('the invalid schema %j does not stop the diff', (broken) => {
    for (const key of ['inputSchema', 'outputSchema']) {
      expect(diffTool({ [key]: call(string()) }, { [key]: broken })).not.toEqual([]);
      expect(diffTool({ [key]: call(broken) }, { [key]: call(string({ maxLength: 1 })) })).not.toEqual([]);
    }
  });
});
