import { connect, done, server, sound } from './serve.mjs';

function flush() {
  if (!sound) throw new Error('disk full');
}
server.registerTool('uncaught', {}, () => {
  return new Promise((resolve) => setImmediate(() => resolve(flush() ?? done)));
});

async function notify() {
  if (!sound) throw new Error('nobody listens');
}
server.registerTool('unhandled', {}, () => {
  notify();
  return new Promise((resolve) => setTimeout(resolve, 100, done));
});

server.registerTool('exit', {}, () => {
  if (!sound) process.exit(3);
  return done;
});

await connect();
