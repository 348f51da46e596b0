import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { Pool } from 'tiny-pool';

const sound = process.argv.includes('--sound');
const pool = new Pool();

async function listOrders() {
  const connection = await pool.acquire();
  if (sound) connection.release();
  return { content: [] };
}

const server = new McpServer({ name: 'fixture', version: '1.0.0' });
server.registerTool('echo', {}, listOrders);
await server.connect(new StdioServerTransport());
