// A server with no SDK, for faults that an SDK would not allow. Usage: raw.js [QUIRK]
import { existsSync, writeFileSync } from 'node:fs';
import { createInterface } from 'node:readline';

const [quirk] = process.argv.slice(2);
const line = (id, outcome) => JSON.stringify({ jsonrpc: '2.0', id, ...outcome });
const reply = (id, result) => process.stdout.write(`${line(id, { result })}\n`);
const content = [{ type: 'text', text: 'hello' }];

const outputSchema = { type: 'object', required: ['greeting'] };

function flood() {
  process.stdout.write('x'.repeat(1 << 20), flood);
}

const methods = {
  initialize: (id, { protocolVersion }) => {
    if (quirk === 'noisy') console.log('Listening on stdio');
    if (quirk === 'endless-line-at-start') return flood();
    const version = quirk === 'unknown-version' ? '1999-01-01' : protocolVersion;
    reply(id, {
      protocolVersion: version,
      capabilities: { tools: {} },
      serverInfo: { name: 'raw', version: '1' },
    });
  },
  ping: (id) => quirk === 'ignores-ping' || reply(id, {}),
  'tools/list': (id, { cursor }) => {
    const last = cursor === 'second';
    reply(
      id,
      last
        ? { tools: [{ name: 'echo', outputSchema }] }
        : { tools: [{ name: 'on_first_page' }], nextCursor: 'second' },
    );
  },
  'tools/call': (id) => {
    if (quirk === 'ignores-ping') return console.error('CLUE: no pool');
    if (quirk === 'endless-line') return flood();
    if (quirk === 'string-ids') return reply(String(id), { content });
    if (quirk === 'not-json') return console.log(`{"jsonrpc":"2.0","id":${id},"result":NaN}`);
    if (quirk === 'bad-content') return reply(id, { content: 'hello' });
    if (quirk === 'twice') reply(id, { content });
    if (quirk === 'glued') process.stdout.write('working... ');
    if (quirk === 'no-result') return process.stdout.write(`${line(id, {})}\n`);
    if (quirk === 'crlf') return process.stdout.write(`${line(id, { result: { content } })}\r\n`);
    if (quirk === 'internal-error')
      return console.log(line(id, { error: { code: -32603, message: 'broken' } }));
    reply(id, { content, structuredContent: quirk === 'off-schema' ? {} : { greeting: 'hello' } });
  },
};

if (quirk === 'fails-first-start' && !existsSync('started')) {
  writeFileSync('started', '');
  process.exit(1);
}

for await (const text of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(text);
  if (id === undefined) continue;
  if (quirk === 'ignores-ping' && method !== 'tools/call')
    for (let n = 0; n < 10; n++) console.error(`${id} asked`);
  if (methods[method]) methods[method](id, params);
  else if (quirk === 'dies-on-unknown') process.exit(1);
  else if (quirk !== 'ignores-unknown')
    console.log(line(id, { error: { code: -32601, message: 'Unknown method' } }));
}
