import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { z } from 'zod';
import { connect } from './database.js';

let database;
let starting;
const booksByTitle = new Map();

function ready() {
  starting ??= start();
  return starting;
}

async function start() {
  database = await connect();
  await warmCache();
}

async function warmCache() {
  // This runs during start-up, so it must not wait for start-up.
  const books = await database.select('books');
  for (const book of books) booksByTitle.set(book.title, book);
}

async function findBook({ title }) {
  await ready();
  const text = booksByTitle.get(title)?.author ?? 'No such book.';
  return { content: [{ type: 'text', text }] };
}

const server = new McpServer({ name: 'library', version: '1.0.0' });
server.registerTool(
  'find_book',
  {
    description: 'Gives the author of a book.',
    inputSchema: { title: z.string() },
    annotations: { readOnlyHint: true },
  },
  findBook,
);
await server.connect(new StdioServerTransport());
