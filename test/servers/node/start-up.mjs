import { execFileSync } from 'node:child_process';
import { setTimeout as delay } from 'node:timers/promises';
import { connect, done, server, sound } from './serve.mjs';

async function heartbeat() {
  for (;;) await delay(20, undefined, { ref: !sound });
}

async function openDatabase() {
  await new Promise((opened) => sound && opened());
}

function warmCache() {
  while (!sound);
}

function migrate() {
  execFileSync(process.execPath, ['-e', sound ? '' : 'setTimeout(() => {}, 600_000)']);
}

async function main() {
  await openDatabase();
  await connect();
}

server.registerTool('echo', {}, () => done);

const [, , fault] = process.argv;
if (fault === 'in-main') {
  main();
  heartbeat();
} else {
  if (fault === 'spin' || sound) warmCache();
  if (fault === 'sync-child' || sound) migrate();
  if (fault !== 'empty-loop') heartbeat();
  await main();
}
