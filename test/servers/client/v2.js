// Usage: v2.js both|stateless [PORT]
import { serve } from '@hono/node-server';
import { createMcpHandler, inputRequired, McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { z } from 'zod';

const [eras, port] = process.argv.slice(2);
const text = (value) => ({ content: [{ type: 'text', text: value }] });

function createServer() {
  const server = new McpServer({ name: 'sdk-v2', version: '2.0.0' });
  server.registerTool('echo', {}, () => text('hello'));
  server.registerTool('hang', {}, () => new Promise(() => {}));
  server.registerTool(
    'route',
    { inputSchema: z.object({ region: z.string().meta({ 'x-mcp-header': 'Region' }) }) },
    ({ region }) => text(region),
  );
  server.registerTool('ask', { inputSchema: z.object({}) }, (_, { mcpReq }) => {
    const answer = mcpReq.inputResponses?.confirm;
    if (answer) return text(answer.action);
    const confirm = inputRequired.elicit({
      message: 'Sure?',
      requestedSchema: z.object({ sure: z.boolean() }),
    });
    return inputRequired({ inputRequests: { confirm } });
  });
  return server;
}

const options = eras === 'stateless' ? { legacy: 'reject' } : {};
if (port)
  serve({ fetch: createMcpHandler(createServer, options).fetch, port: Number(port), hostname: '127.0.0.1' });
else serveStdio(createServer, options);
