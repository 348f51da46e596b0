// Usage: sdk.js PORT [CERTIFICATE KEY]
// SDK v1 on /mcp (Streamable HTTP with no sessions), /sse and /ws. With TOKEN set, every request must carry it.
import { readFileSync } from 'node:fs';
import { createServer as createHttpServer } from 'node:http';
import { createServer as createHttpsServer } from 'node:https';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { SSEServerTransport } from '@modelcontextprotocol/sdk/server/sse.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { WebSocketServer } from 'ws';

const [port, cert, key] = process.argv.slice(2);
const sessions = new Map();
const text = (value) => ({ content: [{ type: 'text', text: value }] });
const isAllowed = ({ headers }) =>
  !process.env.TOKEN || headers.authorization === `Bearer ${process.env.TOKEN}`;

function spin() {
  for (;;);
}

function serve(transport) {
  const server = new McpServer({ name: 'sdk-v1', version: '1.0.0' });
  server.registerTool('echo', {}, () => text('hello'));
  server.registerTool('ask', {}, async () => text(`${(await server.server.listRoots()).roots.length} roots`));
  server.registerTool('spin', {}, spin);
  server.registerTool('crash', {}, () => process.exit(7));
  return server.connect(transport);
}

async function route(request, response) {
  const { pathname, searchParams } = new URL(request.url, 'http://localhost');
  if (!isAllowed(request)) return response.writeHead(401).end();
  if (pathname === '/mcp') {
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
    await serve(transport);
    return transport.handleRequest(request, response);
  }
  if ((pathname === '/sse' && request.method === 'GET') || pathname === '/any-method') {
    const transport = new SSEServerTransport('/messages', response);
    sessions.set(transport.sessionId, transport);
    return serve(transport);
  }
  const session = pathname === '/messages' && sessions.get(searchParams.get('sessionId'));
  return session ? session.handlePostMessage(request, response) : response.writeHead(404).end();
}

const server = cert
  ? createHttpsServer({ cert: readFileSync(cert), key: readFileSync(key) }, route)
  : createHttpServer(route);

new WebSocketServer({ server, path: '/ws', verifyClient: ({ req }) => isAllowed(req) }).on(
  'connection',
  (socket) => {
    const transport = {
      start: async () => socket.on('message', (data) => transport.onmessage(JSON.parse(data))),
      send: async (message) => socket.send(JSON.stringify(message)),
      close: async () => socket.close(),
    };
    void serve(transport);
  },
);
server.listen(Number(port), '127.0.0.1');
