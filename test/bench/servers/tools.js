// `tools.js COUNT MS`: that many read-only tools, which each take that long.
import { setTimeout as sleep } from 'node:timers/promises';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { z } from 'zod';

const [count, ms] = process.argv.slice(2).map(Number);
const server = new McpServer({ name: 'tools', version: '1.0.0' });
const config = {
  inputSchema: { text: z.string(), limit: z.number().optional() },
  annotations: { readOnlyHint: true },
};
for (let index = 0; index < count; index++) {
  server.registerTool(`echo_${index}`, config, async ({ text }) => {
    if (ms > 0) await sleep(ms);
    return { content: [{ type: 'text', text }] };
  });
}
await server.connect(new StdioServerTransport());
