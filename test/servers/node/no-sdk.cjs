const { createInterface } = require('node:readline');

const sound = process.argv.includes('--sound');

async function lookUp() {
  await new Promise((found) => sound && found());
  return { content: [] };
}

const methods = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: 'fixture', version: '1.0.0' },
  }),
  ping: () => ({}),
  'tools/list': () => ({ tools: [{ name: 'echo', inputSchema: { type: 'object' } }] }),
  'tools/call': lookUp,
};

async function answer({ id, method, params }) {
  if (id === undefined) return;
  const outcome = methods[method]
    ? { result: await methods[method](params) }
    : { error: { code: -32601, message: 'Method not found' } };
  process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', id, ...outcome })}\n`);
}

async function main() {
  for await (const line of createInterface({ input: process.stdin })) answer(JSON.parse(line));
}

main();
