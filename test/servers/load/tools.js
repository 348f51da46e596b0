import { appendFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { McpServer, ResourceTemplate } from '@modelcontextprotocol/sdk/server/mcp.js';
import { z } from 'zod';

const text = (value) => ({ content: [{ type: 'text', text: String(value) }] });
const record = (entry) => appendFileSync('calls.jsonl', `${JSON.stringify(entry)}\n`);
const stallsAtMs = [1_500, 3_500];
const ballast = [];
const arrivals = [];
let firstCallAt;
let calls = 0;
let line = Promise.resolve();

function stallTwice() {
  firstCallAt ??= performance.now();
  if (performance.now() - firstCallAt > stallsAtMs[0]) {
    stallsAtMs.shift();
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1_000);
  }
  return text('hello');
}

async function loseOneInAHundred() {
  if (++calls % 100 === 0) await new Promise(() => {});
  return text('hello');
}

export function createServer() {
  const server = new McpServer({ name: 'load', version: '1.0.0' });
  const tool = (name, inputSchema, handler) => server.registerTool(name, { inputSchema }, handler);

  tool('echo', {}, () => text('hello'));
  tool('stall_twice', {}, stallTwice);
  tool('lose_some', {}, loseOneInAHundred);
  tool('refuse', { every: z.number() }, ({ every }) => ({ ...text('no'), isError: ++calls % every === 0 }));
  tool('die', { after: z.number() }, ({ after }) => (++calls > after ? process.exit(9) : text('alive')));
  tool('wait', { ms: z.number() }, ({ ms }) => sleep(ms, text('waited')));
  tool('grow', {}, () => text(ballast.length < 100 && ballast.push(Buffer.alloc(1 << 20, 1))));

  tool('queue', {}, () => (line = line.then(() => sleep(100, text('served')))));
  tool('login', {}, () => text(`hush-${++calls}`));
  tool('reject', { token: z.string() }, ({ token }) => ({ ...text(`bad token ${token}`), isError: true }));

  tool('meet', { party: z.number() }, async ({ party }) => {
    await new Promise((resolve) => {
      if (arrivals.push(resolve) === party) for (const release of arrivals) release();
      if (arrivals.length > party) resolve();
    });
    return text('met');
  });

  tool('note', { value: z.any() }, ({ value }, { sessionId }) => {
    record({ value, session: sessionId ?? process.pid });
    return text(JSON.stringify({ id: `item-${++calls}` }));
  });

  server.registerResource('page', new ResourceTemplate('page://{number}', {}), {}, (uri) => {
    record({ uri: uri.href });
    return { contents: [{ uri: uri.href, text: 'a page' }] };
  });
  server.registerPrompt('greeting', { argsSchema: { count: z.string() } }, ({ count }) => {
    record({ count });
    return { messages: [] };
  });
  return server;
}
