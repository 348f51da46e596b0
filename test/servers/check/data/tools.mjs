// Tools on the SDK. The names given on the command line are the tools that it serves.
import { createHash, randomInt, randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { connect, done, register, sound } from '../serve.mjs';

const say = (value) => ({
  content: [{ type: 'text', text: typeof value === 'string' ? value : JSON.stringify(value) }],
});
const takesText = { text: z.string() };
const writes = { annotations: {} };
const work = () => sleep(1);

let user;
register('profile', { name: z.string() }, async ({ name }) => {
  user = name;
  await work();
  return say(`Profile of ${sound ? name : user}, request ${randomUUID()}`);
});

let rows = [];
register('report', {}, async () => {
  const own = [];
  rows = own;
  await work();
  (sound ? own : rows).push('row');
  return say({ at: process.hrtime.bigint().toString(), rows: (sound ? own : rows).length });
});

// These vary, and rightly.
let tickets = 0;
register('ticket', takesText, ({ text }) => say({ text, number: ++tickets }));
register('dice', takesText, () => say(randomInt(6)));
let active = 0;
register('status', {}, async () => {
  active += 1;
  await work();
  return say({ note: `took ${active} ms`, activeRequests: active-- });
});

// These change their text, and rightly.
register('shout', takesText, ({ text }) => say(text.toUpperCase()));
register('clip', takesText, ({ text }) => say(Buffer.from(text).toString('utf8', 0, 4)));
register('slug', takesText, ({ text }) => say(text.normalize('NFKD').replace(/\W+/g, '-')));
register('digest', takesText, ({ text }) => say(createHash('sha1').update(text).digest('hex')));
register('word', { text: z.string().refine((text) => /^[ -~]*$/.test(text)) }, ({ text }) => say(text));

register('recall', takesText, ({ text }) => say(Buffer.from(text).toString(sound ? 'utf8' : 'latin1')));

register('weigh', {}, () => ({ ...done, structuredContent: { grams: sound ? 3 : '3' } }), {
  outputSchema: { grams: z.number() },
});

const state = { notes: [], tags: [], hits: 0, title: '' };
const update = (key, change) => async (args) => {
  const before = state[key];
  await work();
  state[key] = change(sound ? state[key] : before, args);
  return done;
};
const add = { n: z.number().default(1) };
register(
  'note',
  takesText,
  update('notes', (notes, { text }) => [...notes, text]),
  writes,
);
register('notes', {}, () => say(state.notes.join('\n')));
register(
  'tag',
  takesText,
  update('tags', (tags, { text }) => [...new Set([...tags, text])]),
  writes,
);
register('tags', {}, () => say(state.tags));
register(
  'hit',
  add,
  update('hits', (hits, { n }) => hits + n),
  writes,
);
register('hits', {}, () => say(`There are ${state.hits} hits.`));
register(
  'retitle',
  add,
  update('title', (_, { n }) => n),
  writes,
);
register('title', {}, () => say({ title: state.title }));

await connect();
