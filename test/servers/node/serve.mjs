import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';

/** Each fixture is its own sound twin when it is started with `--sound`. */
export const sound = process.argv.includes('--sound');

export const done = { content: [{ type: 'text', text: 'done' }] };

export const server = new McpServer({ name: 'fixture', version: '1.0.0' });

export const connect = () => server.connect(new StdioServerTransport());
