import { closeSync, openSync } from 'node:fs';
import { connect, done, server, sound } from '../node/serve.mjs';

const kept = [];

server.registerTool('keep', {}, () => {
  const descriptor = openSync(import.meta.filename);
  kept.push(Buffer.alloc(256 * 1024, 1));
  if (sound) {
    closeSync(descriptor);
    kept.splice(0, kept.length - 1);
  }
  return done;
});

await connect();
