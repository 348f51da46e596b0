import { randomUUID } from 'node:crypto';
import { createServer } from 'node:http';
import { parseArgs } from 'node:util';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { sound: { type: 'boolean' }, port: { type: 'string' } },
});

/** Each fixture is its own sound twin when it is started with `--sound`. */
export const sound = values.sound ?? false;

export const done = { content: [{ type: 'text', text: 'done' }] };

const tools = [];

/** A read-only tool, which is served if the command line names it or names none. */
export function register(name, inputSchema, handler, config = {}) {
  if (positionals.length > 0 && !positionals.includes(name)) return;
  tools.push([name, { inputSchema, annotations: { readOnlyHint: true }, ...config }, handler]);
}

async function serve(transport) {
  const server = new McpServer({ name: 'fixture', version: '1.0.0' });
  for (const tool of tools) server.registerTool(...tool);
  await server.connect(transport);
  return transport;
}

/** Serves stdio, or HTTP with sessions on `--port`. */
export async function connect() {
  if (!values.port) return serve(new StdioServerTransport());
  const { StreamableHTTPServerTransport } = await import(
    '@modelcontextprotocol/sdk/server/streamableHttp.js'
  );
  const sessions = new Map();
  let requests = 0;
  const open = async () => {
    const transport = await serve(
      new StreamableHTTPServerTransport({
        sessionIdGenerator: randomUUID,
        onsessioninitialized: (id) => sessions.set(id, transport),
        onsessionclosed: (id) => sessions.delete(id),
      }),
    );
    return transport;
  };
  createServer(async (request, response) => {
    if (request.url === '/counts') return response.end(JSON.stringify({ sessions: sessions.size, requests }));
    requests += 1;
    const id = request.headers['mcp-session-id'];
    const transport = id ? sessions.get(id) : await open();
    if (transport) await transport.handleRequest(request, response);
    else response.writeHead(404).end();
  }).listen(Number(values.port), '127.0.0.1');
}
