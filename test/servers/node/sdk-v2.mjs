import { McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';

const sound = process.argv.includes('--sound');
let calls = 0;

async function readReplica() {
  await new Promise((replied) => sound && replied());
}

async function readPrimary() {
  await new Promise((answered) => sound && answered());
}

serveStdio(() => {
  const server = new McpServer({ name: 'fixture', version: '1.0.0' });
  server.registerTool('echo', {}, async () => {
    await (++calls === 2 ? readPrimary() : readReplica());
    return { content: [] };
  });
  return server;
});
