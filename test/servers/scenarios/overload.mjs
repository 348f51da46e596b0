import { setTimeout as sleep } from 'node:timers/promises';
import { connect, done, server, sound } from '../node/serve.mjs';

const failed = { isError: true, content: [{ type: 'text', text: 'overloaded' }] };
let inFlight = 0;

async function work(ms) {
  const crowd = ++inFlight;
  await sleep(ms);
  inFlight -= 1;
  return crowd;
}

server.registerTool('limited', {}, async () => ((await work(20)) > 3 && !sound ? failed : done));

// It is far quicker after a burst, so that no noise can pass for a failure to recover.
let burstSeen = false;
server.registerTool('breaker', {}, async () => {
  if ((await work(burstSeen ? 5 : 450)) > 25) burstSeen = true;
  return burstSeen && !sound ? failed : done;
});

let calls = 0;
server.registerTool('mortal', {}, async () => {
  if (++calls > 5 && inFlight > 1 && !sound) process.exit(3);
  await work(20);
  return done;
});

await connect();
