import { closeSync, openSync } from 'node:fs';
import { connect, done, server, sound } from '../node/serve.mjs';

const CACHE_ENTRIES = 5;
const kept = [];

server.registerTool('buffer', {}, () => {
  kept.push(Buffer.alloc(128 * 1024, 1));
  if (sound && kept.length > CACHE_ENTRIES) kept.shift();
  return done;
});

server.registerTool('descriptor', {}, () => {
  const descriptor = openSync(import.meta.filename);
  if (sound) closeSync(descriptor);
  return done;
});

await connect();
