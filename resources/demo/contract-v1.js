import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { z } from 'zod';
import { addNote, findNotes, getNote, removeNote } from './contract-notes.js';

const server = new McpServer({ name: 'notes', version: '1.0.0' });
const id = z.number().int().describe('The id of the note.');

server.registerTool(
  'search_notes',
  {
    description: 'Finds the notes whose title or body has the given words, and returns their ids.',
    inputSchema: {
      query: z.string().describe('The words to look for.'),
      limit: z.number().int().min(1).max(100).optional().describe('The most notes to return.'),
    },
    annotations: { readOnlyHint: true },
  },
  findNotes,
);

server.registerTool(
  'get_note',
  {
    description: 'Returns the title and the whole body of one note, given its id.',
    inputSchema: { id },
    outputSchema: { title: z.string(), body: z.string() },
    annotations: { readOnlyHint: true },
  },
  getNote,
);

server.registerTool(
  'create_note',
  {
    description: 'Saves a new note. Use it when the user wants to write something down or remember it.',
    inputSchema: {
      title: z.string().describe('A short heading.'),
      body: z.string().describe('The text of the note.'),
      tags: z
        .array(z.enum(['home', 'work', 'ideas']))
        .optional()
        .describe('Labels to file it under.'),
    },
  },
  addNote,
);

server.registerTool(
  'delete_note',
  {
    description: 'Deletes one note for good, given its id.',
    inputSchema: { id },
    annotations: { destructiveHint: true },
  },
  removeNote,
);

server.registerPrompt('weekly_review', { description: "Sums up the week's notes." }, () => ({
  messages: [{ role: 'user', content: { type: 'text', text: 'Sum up my notes of this week.' } }],
}));

await server.connect(new StdioServerTransport());
