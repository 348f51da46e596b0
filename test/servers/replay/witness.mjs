// Says what it has been sent, so that a recorded reply is an assertion about the replay.
import { createInterface } from 'node:readline';

const send = (message) => console.log(JSON.stringify({ jsonrpc: '2.0', ...message }));
const notified = [];
const held = [];
const answers = new Map();
let greeting;
let count = 0;

const tools = {
  count: () => ++count,
  echo: (args) => JSON.stringify(args),
  digits: (_, line) => /\d{16,}/.exec(line)?.[0],
  greeting: () => `${greeting.protocolVersion} ${Object.keys(greeting.capabilities)}`,
  notified: () => notified.join(),
  hold: () => new Promise((resolve) => held.push(resolve)),
  release: () => held.splice(0).map((resolve) => resolve('released')).length,
  slowly: () => new Promise((resolve) => setTimeout(() => resolve(++count), 50)),
  ask: ({ message }) =>
    new Promise((resolve) => {
      answers.set(message, resolve);
      send({ id: message, method: 'elicitation/create', params: { message } });
    }),
};

createInterface({ input: process.stdin }).on('line', async (line) => {
  const { id, method, params, result, error } = JSON.parse(line);
  if (!method) answers.get(id)(JSON.stringify(result ?? error.message));
  else if (id === undefined) notified.push(method.replace('notifications/', ''));
  else if (method === 'initialize') {
    greeting = params;
    send({ id, result: { protocolVersion: params.protocolVersion, capabilities: { tools: {} } } });
  } else if (method === 'tools/list')
    send({ id, result: { tools: Object.keys(tools).map((name) => ({ name })) } });
  else if (!tools[params?.name]) send({ id, error: { code: -32602, message: 'Unknown' } });
  else {
    const text = String(await tools[params.name](params.arguments, line));
    send({ id, result: { content: [{ type: 'text', text }] } });
  }
});
