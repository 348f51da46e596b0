import { createServer } from 'node:http';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';

const sound = process.argv.includes('--sound');

async function query() {
  await new Promise((answered) => sound && answered());
  return { content: [] };
}

createServer(async (request, response) => {
  const server = new McpServer({ name: 'fixture', version: '1.0.0' });
  server.registerTool('echo', {}, query);
  const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
  await server.connect(transport);
  await transport.handleRequest(request, response);
}).listen(Number(process.argv[2]), '127.0.0.1');
