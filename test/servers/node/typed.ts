import { execFileSync } from 'node:child_process';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';

// Types take up lines that no compiled form of this file has.
interface Result {
  content: never[];
  [key: string]: unknown;
}

const sound: boolean = process.argv.includes('--sound');

async function reserveSeat(): Promise<Result> {
  await Promise.resolve();
  await new Promise<void>((reserved) => sound && reserved());
  return { content: [] };
}

function countSeats(): Result {
  while (!sound);
  return { content: [] };
}

function printTicket(): Result {
  execFileSync(process.execPath, ['-e', sound ? '' : 'setTimeout(() => {}, 600_000)']);
  return { content: [] };
}

const server = new McpServer({ name: 'fixture', version: '1.0.0' });
server.registerTool('reserve', {}, async () => await reserveSeat());
server.registerTool('count', {}, countSeats);
server.registerTool('print', {}, printTicket);
server.registerTool('every-tool', {}, () => reserveSeat().then(countSeats).then(printTicket));
server.connect(new StdioServerTransport());
