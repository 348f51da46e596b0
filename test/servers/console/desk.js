// Usage: desk.js [PORT]. It speaks both eras.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { serve } from '@hono/node-server';
import { createMcpHandler, inputRequired, McpServer, ResourceTemplate } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { z } from 'zod';

const DOT =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNkYPhfDwAChwGA60e6kgAAAABJRU5ErkJggg==';
const port = process.argv[2];
const text = (value) => ({ content: [{ type: 'text', text: value }] });
let grown = false;

function createServer() {
  const server = new McpServer({ name: 'desk', version: '1.0.0' }, { capabilities: { logging: {} } });
  const tool = (name, shape, handler, description) =>
    server.registerTool(name, { description, inputSchema: z.object(shape) }, (args, { mcpReq }) =>
      handler(args, mcpReq),
    );
  /** Asks on the first round, and gives back the answer on the second. */
  const asking =
    (question) =>
    (_, { inputResponses }) =>
      inputResponses?.it
        ? text(JSON.stringify(inputResponses.it))
        : inputRequired({ inputRequests: { it: question } });

  tool(
    'echo',
    { text: z.string(), times: z.number().optional() },
    (args) => text(args.text),
    'Says <b>it</b> again.',
  );
  tool('picture', {}, () => ({ content: [{ type: 'image', mimeType: 'image/png', data: DOT }] }));
  tool(
    'ask',
    {},
    asking(inputRequired.elicit({ message: 'Who?', requestedSchema: z.object({ name: z.string() }) })),
  );
  tool('sample', {}, asking(inputRequired.createMessage({ messages: [], maxTokens: 5 })));
  tool('roots', {}, asking(inputRequired.listRoots()));
  tool('work', {}, async (_, { _meta, log, notify, signal }) => {
    await log('warning', 'working');
    await notify({
      method: 'notifications/progress',
      params: { progressToken: _meta.progressToken, progress: 1, total: 2 },
    });
    await once(signal, 'abort');
    console.error('gave up');
    return text('too late');
  });
  tool('hang', {}, async function hang() {
    await new Promise(() => {}); // stuck here
  });
  tool('crash', {}, () => {
    setImmediate(() => {
      throw new Error('broken'); // dies here
    });
    return new Promise(() => {});
  });
  tool('leak', {}, async (_, { log }) => {
    console.error(`token ${process.env.API_TOKEN}`);
    await log('info', { token: process.env.API_TOKEN });
    return text(`token ${process.env.API_TOKEN}`);
  });
  tool('spawn', {}, () => {
    const child = spawn(process.execPath, ['-e', 'setInterval(() => {}, 1000)'], { stdio: 'ignore' });
    return text(JSON.stringify([process.pid, child.pid]));
  });
  tool('flood', { lines: z.number() }, async ({ lines }, { log }) => {
    for (let line = 1; line <= lines; line++) await log('debug', `line ${line}.`);
    return text('flooded');
  });
  tool('grow', {}, () => {
    grown = true;
    tool('sprout', {}, () => text('new'));
    handler?.notify.toolsChanged();
    return text('grown');
  });
  if (grown) tool('sprout', {}, () => text('new'));

  const read = (uri) => ({ contents: [{ uri: uri.href, text: `at ${uri.href}` }] });
  server.registerResource('motd', 'desk://motd', {}, read);
  server.registerResource('note', new ResourceTemplate('desk://notes/{id}', { list: undefined }), {}, read);
  server.registerPrompt('greet', { argsSchema: z.object({ name: z.string() }) }, ({ name }) => ({
    messages: [{ role: 'user', content: { type: 'text', text: `Greet ${name}` } }],
  }));
  return server;
}

const handler = port ? createMcpHandler(createServer) : undefined;
if (handler) serve({ fetch: handler.fetch, port: Number(port), hostname: '127.0.0.1' });
else serveStdio(createServer);
