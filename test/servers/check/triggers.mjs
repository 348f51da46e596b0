// One fault a tool. The names given on the command line are the tools that it serves.
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { connect, done, register, sound } from './serve.mjs';

const never = () => new Promise(() => {});

class Pool {
  #free;
  #waiting = [];

  constructor(size) {
    this.#free = size;
  }

  async take() {
    if (this.#free > 0) this.#free -= 1;
    else await new Promise((resolve) => this.#waiting.push(resolve));
  }

  give() {
    const next = this.#waiting.shift();
    if (next) next();
    else this.#free += 1;
  }

  async use(work) {
    await this.take();
    try {
      return await work();
    } finally {
      this.give();
    }
  }
}

let loading;
const load = () => {
  loading ??= sleep(1).then(() => (sound ? undefined : never()));
  return loading;
};
register('lazy', {}, async () => {
  await load();
  return done;
});

const leaky = new Pool(7);
register('leaky', {}, async () => {
  await leaky.take();
  if (sound) leaky.give();
  return done;
});

const nested = new Pool(4);
register('nested', {}, () =>
  nested.use(async () => {
    await sleep(20);
    return sound ? done : nested.use(() => done);
  }),
);

const [accounts, ledger] = [new Pool(1), new Pool(1)];
const both = (outer, inner) => () => outer.use(() => sleep(10).then(() => inner.use(() => done)));
register('audit', {}, both(accounts, ledger));
register('balance', {}, sound ? both(accounts, ledger) : both(ledger, accounts));

const shelf = new Pool(1);
register('lookup', { id: z.number().int() }, async ({ id }) => {
  await shelf.take();
  if (id < 0 && !sound) throw new Error('No such book.');
  shelf.give();
  if (id < 0) throw new Error('No such book.');
  return done;
});

const browser = new Pool(1);
register('render', {}, async (_, { signal }) => {
  await browser.take();
  await sleep(15);
  if (sound || !signal.aborted) browser.give();
  return done;
});

register('digest', { text: z.string() }, async ({ text }) => {
  if (text.length > 64 * 1024 && !sound) process.exit(3);
  return done;
});

let calls = 0;
register('flaky', {}, async () => {
  if (++calls % 9 === 0 && !sound) throw new Error('Connection reset.');
  return done;
});

let busy = false;
register('exclusive', {}, async () => {
  if (busy && !sound) throw new Error('The database is locked.');
  busy = true;
  await sleep(5);
  busy = false;
  return done;
});

const workspace = new Pool(1);
const listRoots = ({ sendRequest }) => sendRequest({ method: 'roots/list' }, z.object({}));
register('roots', {}, async (_, extra) => {
  await (sound ? listRoots(extra) : workspace.use(() => listRoots(extra)));
  return done;
});
register('status', {}, () => workspace.use(() => done));

let warm = sound;
register('cold', {}, async () => {
  if (warm) return done;
  warm = true;
  throw new Error('Not loaded yet.');
});

await connect();
