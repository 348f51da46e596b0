// Sound tools that are hard to call, and ones that must not be called.
import { z } from 'zod';
import { connect, done, register } from './serve.mjs';

const shape = {
  sku: z.string().regex(/^[A-Z]{3}-\d{4}$/),
  unit: z.enum(['kg', 'lb']),
  seconds: z.number().int().min(3).max(600),
  range: z.object({ from: z.iso.date(), tags: z.array(z.string().min(6)).min(1) }),
  city: z.string().meta({ examples: ['Oslo'] }),
};
register('quote', shape, async ({ city }) => {
  if (city !== 'Oslo') throw new Error('No such city.');
  return done;
});

register('open', { key: z.string() }, async ({ key }) => {
  if (key !== 'sesame') throw new Error('No such door.');
  return done;
});

let calls = 0;
register('limited', {}, async () => {
  if (++calls > 5) throw new Error('Rate limit exceeded.');
  return done;
});

const created = new Set();
const create = async ({ name }) => {
  console.error(`created ${name}`);
  if (created.has(name)) throw new Error('It exists already.');
  created.add(name);
  return done;
};
register('create', { name: z.string() }, create, { annotations: {} });

await connect();
