import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { z as z4 } from 'zod';
import { z as z3 } from 'zod/v3';
import { zodToJsonSchema } from 'zod-to-json-schema';
import { describeWith } from '../../support/requirements.ts';
import { brief, diffInputs, diffOutputs, grave } from './support.ts';

function shapeIn(z) {
  const address = z.object({ street: z.string().min(1), zip: z.string().regex(/^\d{5}$/) });
  const node = z.lazy(() => z.object({ name: z.string(), children: z.array(node).optional() }));
  const formats = ['email', 'url', 'uuid', 'datetime', 'date', 'time', 'duration', 'base64', 'nanoid'];
  return {
    ...Object.fromEntries(formats.map((format) => [format, z.string()[format]().optional()])),
    offset: z.string().datetime({ offset: true }),
    prefixed: z.string().startsWith('id_').endsWith('!'),
    count: z.number().int(),
    page: z.number().int().positive().max(100).default(1).describe('From 1'),
    price: z.number().nonnegative().multipleOf(0.5),
    level: z.enum(['low', 'high']).nullable(),
    mode: z.union([z.literal('a'), z.literal('b')]),
    id: z.union([z.string(), z.number()]),
    note: z.string().nullish(),
    anything: z.any().optional(),
    from: address,
    to: address.nullable(),
    strict: z.object({ a: z.boolean() }).strict(),
    loose: z.object({ a: z.boolean() }).passthrough(),
    tags: z.array(z.string()).nonempty().max(5),
    point: z.tuple([z.number(), z.number()]),
    scores: z.record(z.string(), z.number()),
    both: z.intersection(z.object({ a: z.string() }), z.object({ b: z.string() })).optional(),
    pet: z.discriminatedUnion('kind', [
      z.object({ kind: z.literal('cat'), lives: z.number().int() }),
      z.object({ kind: z.literal('dog'), name: z.string().optional() }),
    ]),
    tree: node,
  };
}

const byZod3 = (more = {}) => zodToJsonSchema(z3.object({ ...shapeIn(z3), ...more }), { strictUnions: true });
const byZod4 = (options, more = {}) => z4.toJSONSchema(z4.object({ ...shapeIn(z4), ...more }), options);

test.each([{ target: 'draft-7' }, { target: 'draft-2020-12', reused: 'ref' }])(
  'zod 3 to zod 4 with %j breaks nothing',
  (options) => {
    expect(grave(diffInputs(byZod3(), byZod4({ ...options, io: 'input' })))).toEqual([]);
    expect(grave(diffOutputs(byZod3(), byZod4({ ...options, io: 'output' })))).toEqual([]);
  },
);

test('a break is still found in the middle of an upgrade', () => {
  const after = byZod4(
    { io: 'input' },
    {
      count: z4.int().min(0),
      email: z4
        .email()
        .regex(/@corp\.com$/)
        .optional(),
    },
  );
  expect(brief(grave(diffInputs(byZod3(), after)))).toEqual([
    'arg-bound-narrowed count!',
    'arg-pattern-narrowed email!',
  ]);
});

const PYDANTIC_MODELS = `
import datetime, decimal, enum, json, uuid
from typing import Any, Dict, List, Literal, Optional, Set, Tuple, Union
import pydantic, pydantic.v1

class Colour(str, enum.Enum):
    red = 'red'
    blue = 'blue'

def model(p):
    class Cat(p.BaseModel):
        kind: Literal['cat'] = 'cat'
        lives: int = p.Field(9, gt=0, le=9)
    class Dog(p.BaseModel):
        kind: Literal['dog']
    class Node(p.BaseModel):
        name: str
        children: List['Node'] = []
    class Arguments(p.BaseModel):
        colour: Colour = p.Field(Colour.red, description='Of the coat')
        pet: Union[Cat, Dog] = p.Field(discriminator='kind')
        tree: Optional[Node] = None
        note: Optional[str] = p.Field(None, max_length=9)
        point: Tuple[int, float]
        tags: Set[str]
        extra: Dict[str, Any]
        scores: Dict[str, float]
        when: datetime.datetime
        id: uuid.UUID
        price: decimal.Decimal
    return Arguments

print(json.dumps([model(pydantic.v1).schema(), model(pydantic).model_json_schema()]))
`;

describeWith('Python with mcp', 'pydantic', (python) => {
  test('1 to 2 breaks nothing', () => {
    const [before, after] = JSON.parse(execFileSync(python, ['-c', PYDANTIC_MODELS], { encoding: 'utf8' }));
    expect(grave(diffInputs(before, after))).toEqual([]);
  });
});
