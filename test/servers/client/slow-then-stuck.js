import { EventEmitter, once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';

async function start() {
  await sleep(1_500);
  await once(new EventEmitter(), 'connected');
}

setInterval(() => {}, 1_000);
await start();
