// `chatty.js COUNT`: sends that many log messages as soon as a client has connected.
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';

const server = new McpServer({ name: 'chatty', version: '1.0.0' }, { capabilities: { logging: {} } });
server.registerTool('idle', {}, () => ({ content: [] }));
server.server.oninitialized = async () => {
  for (let line = 1; line <= Number(process.argv[2]); line++) {
    await server.sendLoggingMessage({ level: 'info', data: { line, text: `Indexed document ${line}` } });
  }
};
await server.connect(new StdioServerTransport());
