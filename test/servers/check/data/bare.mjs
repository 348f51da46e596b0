// Usage: bare.mjs [--port PORT] [--stateless] [--marker FILE] FAULT... With no fault it is the sound twin of them all.
import { randomUUID } from 'node:crypto';
import { existsSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { StringDecoder } from 'node:string_decoder';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { port: { type: 'string' }, stateless: { type: 'boolean' }, marker: { type: 'string' } },
});
const has = (fault) => positionals.includes(fault);

const readOnly = { annotations: { readOnlyHint: true } };
const textSchema = { type: 'object', properties: { text: { type: 'string' } }, required: ['text'] };
const tools = [
  { name: 'echo', inputSchema: has('no-arguments') ? { type: 'object' } : textSchema, ...readOnly },
  { name: 'typed', inputSchema: { type: 'object' }, outputSchema: textSchema, ...readOnly },
  { name: 'untyped', inputSchema: { type: 'object' }, outputSchema: textSchema, ...readOnly },
];
// Like a Python set, whose order is fixed for one process and not for the next.
if (values.marker && existsSync(values.marker)) tools.reverse();
else if (values.marker) writeFileSync(values.marker, '');

const say = (text, more) => ({ content: [{ type: 'text', text }], ...more });

const methods = {
  initialize: ({ protocolVersion }) => ({ protocolVersion, capabilities: { tools: {}, prompts: {} } }),
  'server/discover': () => (values.stateless ? { supportedVersions: ['2026-07-28'] } : undefined),
  ping: () => ({}),
  'tools/list': () => {
    if (has('rotates')) tools.push(tools.shift());
    return { tools };
  },
  'prompts/list': ({ cursor }) => ({
    prompts: [{ name: cursor ?? 'first' }],
    nextCursor: cursor && !has('loops') ? undefined : 'second',
  }),
  'tools/call': async ({ name, arguments: { text = '' }, _meta }, notify) => {
    if (name === 'typed') return say('3', { structuredContent: { text: has('mistypes') ? 3 : '3' } });
    if (name === 'untyped') return say('3', has('mistypes') ? {} : { structuredContent: { text: '3' } });
    const params = { progressToken: _meta.progressToken, progress: 1 };
    const progress = () => notify({ jsonrpc: '2.0', method: 'notifications/progress', params });
    if (has('late-progress')) setTimeout(progress, 0);
    else progress();
    if (values.port) await sleep(40);
    return say(has('counts') ? String(text.length) : text);
  },
};

async function answer(line, notify = () => {}) {
  const { id, method, params = {} } = JSON.parse(line);
  if (id === undefined && (method === 'notifications/initialized' || !has('answers-notifications')))
    return undefined;
  const refuses = has('refuses') && /[^ -~]/.test(line);
  const result = refuses ? undefined : await methods[method]?.(params, notify);
  const error = { code: refuses ? -32700 : -32601, message: refuses ? 'Parse error' : 'Method not found' };
  return { jsonrpc: '2.0', id: id ?? null, ...(result ? { result } : { error }) };
}

function decoder() {
  if (has('by-chunk')) return (chunk) => chunk.toString();
  const whole = new StringDecoder(has('latin1') ? 'latin1' : 'utf8');
  return (chunk) => whole.write(chunk);
}

function serveStdio() {
  const send = (message) => message && process.stdout.write(`${JSON.stringify(message)}\n`);
  const decode = decoder();
  let rest = '';
  process.stdin.on('data', (chunk) => {
    const lines = (rest + decode(chunk)).split(/[\n\u2028]/); // As readline does in Node 24.
    rest = lines.pop();
    for (const line of lines) answer(line, send).then(send, () => {});
  });
}

function serveHttp() {
  const sessions = new Set();
  const waiting = new Map();
  let latest;
  createServer((request, response) => {
    const session = request.headers['mcp-session-id'];
    if (request.url === '/sessions') return response.end(String(sessions.size));
    if (session && !sessions.has(session))
      return response.writeHead(has('400') ? 400 : 404).end('No session');
    if (request.method === 'DELETE' && !has('keeps-sessions') && sessions.delete(session))
      return response.end();
    if (request.method !== 'POST') return response.writeHead(405).end();
    const decode = decoder();
    let body = '';
    request.on('data', (chunk) => {
      body += decode(chunk);
    });
    request.on('end', async () => {
      const { id, method } = JSON.parse(body);
      if (id === undefined) return response.writeHead(202).end();
      if (method === 'initialize') {
        latest = randomUUID();
        sessions.add(latest);
        response.setHeader('mcp-session-id', latest);
      } else if (has('latest-only') && session !== latest) return;
      const key = has('shares-ids') ? id : randomUUID();
      waiting.set(key, response);
      const reply = await answer(body);
      waiting.get(key)?.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(reply));
      waiting.delete(key);
    });
  }).listen(Number(values.port), '127.0.0.1');
}

if (values.port) serveHttp();
else serveStdio();
