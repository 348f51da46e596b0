import { EventEmitter, once } from 'node:events';
import { appendFileSync, writeFileSync } from 'node:fs';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { z } from 'zod';

// It leaves evidence in its folder: who it is, and what it was asked.
writeFileSync('pids.json', JSON.stringify({ server: process.pid, parent: process.ppid }));
// It outlives the end of its stdin, so only the product can have ended it.
setInterval(() => {}, 60_000);

const MARKUP = '<img src=x onerror="document.title=1"><b id="injected">bold</b>';
const server = new McpServer({ name: 'reports', version: '1.0.0' });
const printer = new EventEmitter().setMaxListeners(0);

function tool(name, config, handler) {
  server.registerTool(name, config, async (args) => {
    appendFileSync('calls.log', `${name} ${process.env.REPORTS_KEY ?? ''}\n`);
    return { content: [{ type: 'text', text: await handler(args) }] };
  });
}

async function printReport({ title }) {
  console.error(`printing ${title}`);
  await once(printer, 'ready');
  return title;
}

tool('erase_all', { description: 'Erases every report.' }, () => 'erased');
tool('print_report', { inputSchema: { title: z.string(), copies: z.number().optional() } }, printReport);
tool('status', { annotations: { readOnlyHint: true } }, () => 'ready');
tool('shout', { description: MARKUP }, () => {
  console.error(MARKUP);
  return MARKUP;
});
tool('whoami', {}, () => {
  console.error(`using ${process.argv.slice(2)} ${process.env.REPORTS_KEY}`);
  return `key ${process.env.REPORTS_KEY}`;
});

await server.connect(new StdioServerTransport());
