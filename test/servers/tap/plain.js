// A server with no SDK, whose tools each show one fault. `echo` is their sound twin.
import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';

const send = (message) => process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
const say = (text) => ({ content: [{ type: 'text', text }] });
const answers = new Map();
let listings = 0;

const tools = {
  echo: async (args) => say(JSON.stringify(args)),
  async leak(args) {
    console.error(`using ${process.env.SERVICE_TOKEN}`);
    return say(`${args.password} and ${process.env.SERVICE_TOKEN} and ${process.env.DATABASE_URL}`);
  },
  async stuck() {
    await new Promise(() => {}); // never settles
  },
  async roots(_, id) {
    send({ id: `ask-${id}`, method: 'roots/list' });
    await new Promise((resolve) => answers.set(`ask-${id}`, resolve));
    return say('answered');
  },
  async noisy() {
    console.log('debug: here');
    send({ method: 'notifications/progress', params: { progressToken: 'nobody', progress: 1 } });
    return say('done');
  },
  shaped: async () => ({ ...say('1'), structuredContent: { count: 'one' } }),
  async crash() {
    throw new Error('no such row');
  },
  async daemon() {
    const child = spawn('sleep', ['600'], { detached: true, stdio: 'ignore' });
    child.unref();
    return say(`${process.pid} ${child.pid}`);
  },
};

function listTools() {
  const names = ++listings % 2 ? ['echo', 'shaped'] : ['shaped', 'echo'];
  const outputSchema = { type: 'object', properties: { count: { type: 'number' } } };
  return {
    tools: names.map((name) => ({
      name,
      inputSchema: { type: 'object' },
      ...(name === 'shaped' && { outputSchema }),
    })),
  };
}

createInterface({ input: process.stdin }).on('line', async (line) => {
  if (!line.startsWith('{')) return;
  const { id, method, params } = JSON.parse(line);
  if (!method) answers.get(id)?.();
  else if (method === 'tools/call') send({ id, result: await tools[params.name](params.arguments, id) });
  else if (method === 'tools/list') send({ id, result: listTools() });
  else if (method === 'prompts/list') send({ id, result: { prompts: [], nextCursor: 'again' } });
  else if (id !== undefined)
    send({ id, result: { protocolVersion: '2025-06-18', serverInfo: { name: 'plain' } } });
});
