// Usage: sessions.mjs PORT KB [--sound]. Each session holds that much, and the sound twin keeps only the latest.
import { randomUUID } from 'node:crypto';
import { createServer } from 'node:http';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';

const [port, kb, sound] = process.argv.slice(2);
const MOST_SESSIONS = 60;
const sessions = new Map();

async function open() {
  const engine = Buffer.alloc(kb * 1024, 1);
  const server = new McpServer({ name: 'sessions', version: '1.0.0' });
  server.registerTool('size', { annotations: { readOnlyHint: true } }, () => ({
    content: [{ type: 'text', text: String(engine.length) }],
  }));
  const transport = new StreamableHTTPServerTransport({
    sessionIdGenerator: randomUUID,
    onsessioninitialized(id) {
      sessions.set(id, transport);
      if (sound && sessions.size > MOST_SESSIONS) sessions.delete(sessions.keys().next().value);
    },
    onsessionclosed: (id) => sessions.delete(id),
  });
  await server.connect(transport);
  return transport;
}

createServer(async (request, response) => {
  const id = request.headers['mcp-session-id'];
  const transport = id ? sessions.get(id) : await open();
  if (transport) await transport.handleRequest(request, response);
  else response.writeHead(404).end();
}).listen(Number(port), '127.0.0.1');
