import { execFileSync } from 'node:child_process';
import { pbkdf2Sync } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { Worker } from 'node:worker_threads';
import { connect, done, server, sound } from './serve.mjs';

function checksum() {
  let sum = 0;
  for (let index = 0; index < 200_000; index++) sum = (sum + index) % 7;
  return sum;
}
function findBlock() {
  let block = 0;
  while (block >= 0 && !sound) {
    block = checksum();
  }
}
server.registerTool('loop', {}, async () => {
  findBlock();
  return done;
});

function isSlug(text) {
  return /^(\w+-?)+$/.test(text);
}
server.registerTool('regex', {}, async () => {
  isSlug(`${'a'.repeat(60)}${sound ? '' : '!'}`);
  return done;
});

async function yieldTurn() {
  await Promise.resolve();
}
server.registerTool('microtasks', {}, async () => {
  while (!sound) await yieldTurn();
  return done;
});

server.registerTool('immediates', {}, async () => {
  while (!sound) await new Promise((resume) => setImmediate(resume));
  return done;
});

server.registerTool('worker', {}, async () => {
  const worker = new Worker(new URL('worker.mjs', import.meta.url), { workerData: sound });
  await once(worker, 'message');
  return done;
});

function runLinter() {
  execFileSync(process.execPath, ['-e', sound ? '' : 'setTimeout(() => {}, 600_000)']);
}
server.registerTool('sync-child', {}, async () => {
  runLinter();
  return done;
});

server.registerTool('atomics', {}, async () => {
  const flag = new Int32Array(new SharedArrayBuffer(4));
  Atomics.wait(flag, 0, sound ? 1 : 0);
  return done;
});

function sleepSync(ms) {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
}
server.registerTool('sync-sleep', {}, async () => {
  sleepSync(sound ? 1 : 600_000);
  return done;
});

server.registerTool('native', {}, async () => {
  pbkdf2Sync('password', 'salt', sound ? 1 : 2e9, 64, 'sha512');
  return done;
});

server.registerTool('fifo', {}, async () => {
  readFileSync(sound ? import.meta.filename : 'pipe');
  return done;
});

await connect();
