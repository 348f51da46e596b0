import { execFile } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { createServer } from 'node:http';
import { PassThrough } from 'node:stream';
import { setTimeout as delay } from 'node:timers/promises';
import { promisify } from 'node:util';
import { connect, done, server, sound } from './serve.mjs';

// Background work that waits for ever too, and that no request depends on.
async function heartbeat() {
  for (;;) await delay(20, undefined, { ref: false });
}
async function drainJobs() {
  await new Promise(() => {});
}
heartbeat();
drainJobs();

function waitForPool() {
  return new Promise((grant) => sound && grant());
}
server.registerTool('lost', {}, async () => {
  drainJobs();
  await waitForPool();
  return done;
});

const ready = new Promise((announce) => sound && announce(done));
server.registerTool('deferred', {}, async () => {
  await delay(1);
  await ready;
  return done;
});
async function whenReady() {
  await delay(1);
  return ready;
}
server.registerTool('returned', {}, () => whenReady());
server.registerTool('handed-on', {}, () => ready);

let configuration;
async function loadConfiguration() {
  await delay(1);
  if (!sound) await loadPlugins();
}
async function loadPlugins() {
  await getConfiguration(); // by a plugin
}
function getConfiguration() {
  configuration ??= loadConfiguration();
  return configuration;
}
server.registerTool('lazy-cycle', {}, async () => {
  await getConfiguration();
  return done;
});

class Mutex {
  #tail = Promise.resolve();

  async acquire() {
    const previous = this.#tail;
    let release;
    this.#tail = new Promise((resolve) => {
      release = resolve;
    });
    await previous;
    return release;
  }
}
const mutex = new Mutex();
server.registerTool('unreleased', {}, async () => {
  const release = await mutex.acquire();
  if (sound) release();
  return done;
});

let queue = Promise.resolve();
function inTurn(job) {
  queue = queue.then(job);
  return queue;
}
async function save() {
  await delay(1);
  if (!sound) await inTurn(() => 'audit');
  return done;
}
server.registerTool('re-entered', {}, () => inTurn(save));

async function fetchPrices() {
  await new Promise((priced) => sound && priced());
}
server.registerTool('all', {}, async () => {
  await Promise.all([delay(1), fetchPrices()]);
  return done;
});
server.registerTool('race', {}, async () => {
  await Promise.race([delay(600_000, undefined, { ref: false }), fetchPrices()]);
  return done;
});
server.registerTool('wrapped', {}, () => {
  return new Promise((resolve, reject) => {
    fetchPrices().then(() => resolve(done), reject);
  });
});

server.registerTool('once', {}, async () => {
  const bus = new EventEmitter();
  setImmediate(() => bus.emit(sound ? 'connected' : 'connect'));
  await once(bus, 'connected');
  return done;
});

async function* rowsOf(stream) {
  for await (const chunk of stream) yield chunk;
}
server.registerTool('for-await', {}, async () => {
  const stream = new PassThrough();
  stream.write('row');
  if (sound) stream.end();
  for await (const _row of rowsOf(stream));
  return done;
});

const sleep = (ms) => new Promise((wake) => setTimeout(wake, ms));
server.registerTool('polling', {}, async () => {
  while (!sound) await sleep(20);
  return done;
});

const peer = createServer((_, response) => sound && response.end()).listen(0, '127.0.0.1');
peer.unref();
server.registerTool('fetch', {}, async () => {
  await fetch(`http://127.0.0.1:${peer.address().port}/`);
  return done;
});

const run = promisify(execFile);
server.registerTool('child', {}, async () => {
  await run(process.execPath, ['-e', sound ? '' : 'process.stdin.resume()']);
  return done;
});

server.registerTool('late', {}, async () => {
  for (let row = 0; row < 12_000; row++) await row;
  // On a slow machine, tracing them all takes longer than the rerun waits for a reply.
  const slowerMs = process.env.MCP_WORKBENCH_NODE_TRACE === 'everything' ? 6_000 : 0;
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, slowerMs);
  await new Promise((flushed) => sound && flushed());
  return done;
});

await connect();
