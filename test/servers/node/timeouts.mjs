import { EventEmitter, once } from 'node:events';
import { connect, done, server, sound } from './serve.mjs';

const MINUTES = 600_000;

function database() {
  const connection = new EventEmitter();
  if (sound) setImmediate(() => connection.emit('rows'));
  return connection;
}

function inTime(work) {
  return Promise.race([new Promise((_, reject) => setTimeout(reject, MINUTES).unref()), work]);
}

function guarded(work) {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(reject, MINUTES);
    work.finally(() => clearTimeout(timer)).then(resolve, reject);
  });
}

async function withTimeout(work) {
  const { signal } = new AbortController();
  const aborted = new Promise((_, reject) => signal.addEventListener('abort', reject));
  return await Promise.race([aborted, work]);
}

async function logged(work) {
  await work;
  console.error('done');
}

const warmedUp = once(database(), 'rows');

const queries = [
  async function raced() {
    await inTime(once(database(), 'rows'));
  },
  async function wrapped() {
    await guarded(once(database(), 'rows'));
  },
  async function madeEarlier() {
    const rows = once(database(), 'rows');
    await withTimeout(rows);
  },
  async function shared() {
    await withTimeout(warmedUp);
  },
  async function passedOn() {
    await logged(once(database(), 'rows'));
  },
];

let calls = 0;
server.registerTool('echo', {}, async () => {
  await queries[calls++ % queries.length]();
  return done;
});

await connect();
