import { execFileSync } from 'node:child_process';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';

const server = new McpServer({ name: 'hangs', version: '1.0.0' });
server.registerTool('wait', {}, () => new Promise(() => {}));
server.registerTool('block', {}, () =>
  execFileSync(process.execPath, ['-e', 'setTimeout(() => {}, 60_000)']),
);
server.registerTool('spin', {}, () => {
  for (;;);
});
await server.connect(new StdioServerTransport());
