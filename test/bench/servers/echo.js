// A server that does as little as it can, so that the generator is what gets measured.
// Usage: echo.js COUNT_FILE RESULT_BYTES stdio|http|sse|ws [PORT]
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:net';

const [countFile, resultBytes, transport, port] = process.argv.slice(2);
const ID = /"id":\s*("[^"]*"|\d+)/;
const CALL_RESULT = JSON.stringify({
  content: [{ type: 'text', text: 'hello'.padEnd(Number(resultBytes), '.') }],
});
const inputSchema = { type: 'object', properties: { message: { type: 'string' } } };
const RESULTS = {
  initialize: {
    protocolVersion: '2025-06-18',
    capabilities: { tools: {} },
    serverInfo: { name: 'echo', version: '1' },
  },
  'tools/list': {
    tools: ['echo', 'other'].map((name) => ({ name, description: 'Says hello.', inputSchema })),
  },
  ping: {},
};
let calls = 0;

function answer(text) {
  const id = ID.exec(text)?.[1];
  if (id === undefined) return '';
  if (text.includes('"tools/call"')) {
    calls++;
    return `{"jsonrpc":"2.0","id":${id},"result":${CALL_RESULT}}`;
  }
  const result = RESULTS[JSON.parse(text).method];
  const outcome = result ? { result } : { error: { code: -32601, message: 'Method not found' } };
  return JSON.stringify({ jsonrpc: '2.0', id: JSON.parse(id), ...outcome });
}

function serveStdio() {
  let rest = '';
  process.stdin.setEncoding('latin1').on('end', leave);
  process.stdin.on('data', (text) => {
    const lines = (rest + text).split('\n');
    rest = lines.pop();
    const replies = lines.map(answer).filter(Boolean);
    if (replies.length > 0) process.stdout.write(`${replies.join('\n')}\n`, 'latin1');
  });
  process.stdout.on('error', leave);
}

function httpResponse(head, body) {
  const reply = head.startsWith('POST') && answer(body);
  if (!reply)
    return `HTTP/1.1 ${reply === '' ? '202 Accepted' : '405 Not Allowed'}\r\ncontent-length: 0\r\n\r\n`;
  const [type, content] =
    transport === 'sse'
      ? ['text/event-stream', `event: message\ndata: ${reply}\n\n`]
      : ['application/json', reply];
  return `HTTP/1.1 200 OK\r\ncontent-type: ${type}\r\ncontent-length: ${content.length}\r\n\r\n${content}`;
}

function serveHttp(socket) {
  let received = '';
  socket.setEncoding('latin1').on('error', () => {});
  socket.on('data', (text) => {
    received += text;
    for (let headEnd = received.indexOf('\r\n\r\n'); headEnd >= 0; headEnd = received.indexOf('\r\n\r\n')) {
      const head = received.slice(0, headEnd);
      const end = headEnd + 4 + Number(/content-length: *(\d+)/i.exec(head)?.[1] ?? 0);
      if (received.length < end) return;
      socket.write(httpResponse(head, received.slice(headEnd + 4, end)), 'latin1');
      received = received.slice(end);
    }
  });
}

async function serveWebSocket() {
  const { WebSocketServer } = await import('ws');
  new WebSocketServer({ port: Number(port), host: '127.0.0.1' }).on('connection', (client, { socket }) => {
    client.on('message', (data) => {
      if (!socket.writableCorked) {
        socket.cork();
        setImmediate(() => socket.uncork());
      }
      const reply = answer(data.toString());
      if (reply) client.send(reply);
    });
  });
}

function leave() {
  writeFileSync(countFile, String(calls));
  process.exit();
}

process.on('SIGTERM', leave);
if (transport === 'stdio') serveStdio();
else if (transport === 'ws') await serveWebSocket();
else
  createServer({ noDelay: true }, serveHttp).listen({
    port: Number(port),
    host: '127.0.0.1',
    backlog: 65_535,
  });
