// Usage: server.js [PORT]
import { randomUUID } from 'node:crypto';
import { createServer as createHttpServer } from 'node:http';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { createServer } from './tools.js';

const [port] = process.argv.slice(2);
const sessions = new Map();

async function serve(request, response) {
  let transport = sessions.get(request.headers['mcp-session-id']);
  if (!transport) {
    const onsessioninitialized = (id) => sessions.set(id, transport);
    transport = new StreamableHTTPServerTransport({ sessionIdGenerator: randomUUID, onsessioninitialized });
    await createServer().connect(transport);
  }
  await transport.handleRequest(request, response);
}

process.stdout.setMaxListeners(0);
if (port) createHttpServer(serve).listen(Number(port), '127.0.0.1');
else await createServer().connect(new StdioServerTransport());
