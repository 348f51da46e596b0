import { setImmediate as yieldTurn } from 'node:timers/promises';
import { connect, server, sound } from '../node/serve.mjs';

const json = (value) => ({ content: [{ type: 'text', text: JSON.stringify(value) }] });

let sharedRows = [];
let calls = 0;
server.registerTool('report', {}, async () => {
  sharedRows = [];
  const ownRows = [];
  await yieldTurn();
  const rows = sound ? ownRows : sharedRows;
  rows.push('row');
  const summary = { rows: rows.length };
  // The order of keys is no difference.
  return json(++calls % 2 ? { title: 'report', summary } : { summary, title: 'report' });
});

server.registerTool('ticket', {}, () => json({ number: ++calls }));

await connect();
