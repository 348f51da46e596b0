import { McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';

serveStdio(
  () => {
    const server = new McpServer(
      { name: 'prompts-only', version: '1.0.0' },
      { instructions: 'Greet first.' },
    );
    server.registerPrompt('greet', { description: 'Says hello.' }, () => ({ messages: [] }));
    return server;
  },
  { legacy: 'reject' },
);
