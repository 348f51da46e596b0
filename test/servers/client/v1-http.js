// Usage: v1-http.js PORT json|sse|resumable
import { randomUUID } from 'node:crypto';
import { createServer as createHttpServer } from 'node:http';
import { InMemoryEventStore } from '@modelcontextprotocol/sdk/examples/shared/inMemoryEventStore.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { createServer } from './tools.js';

const [port, style] = process.argv.slice(2);
const sessions = new Map();

async function openSession() {
  const transport = new StreamableHTTPServerTransport({
    sessionIdGenerator: randomUUID,
    enableJsonResponse: style === 'json',
    eventStore: style === 'resumable' ? new InMemoryEventStore() : undefined,
    retryInterval: 200,
    onsessioninitialized: (id) => sessions.set(id, transport),
    onsessionclosed: () => console.error('session ended'),
  });
  await createServer().connect(transport);
  return transport;
}

createHttpServer(async (request, response) => {
  const { pathname } = new URL(request.url, 'http://localhost');
  if (pathname === '/moved') return response.writeHead(307, { location: '/mcp' }).end();
  if (pathname !== '/mcp') return response.writeHead(404).end('no such page');
  const transport = sessions.get(request.headers['mcp-session-id']) ?? (await openSession());
  await transport.handleRequest(request, response);
}).listen(Number(port), '127.0.0.1');
