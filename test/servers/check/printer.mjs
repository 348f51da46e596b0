import { EventEmitter, once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { z } from 'zod';

const MARKUP = '<img src=x onerror="document.title=1"><b id="injected">bold</b>';
const server = new McpServer({ name: 'printer', version: '1.0.0' });
const printer = new EventEmitter();

async function print() {
  writeFileSync('pids.json', JSON.stringify({ server: process.pid }));
  console.error(MARKUP);
  await once(printer, 'ready');
}

server.registerTool('print', { inputSchema: { title: z.string(), token: z.string() } }, print);
server.registerTool('erase', { description: MARKUP }, () => writeFileSync('erased', ''));
await server.connect(new StdioServerTransport());
