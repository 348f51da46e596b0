import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';

/** Each fixture is its own sound twin when it is started with `--sound`. */
export const sound = process.argv.includes('--sound');

export const done = { content: [{ type: 'text', text: 'done' }] };

export const server = new McpServer({ name: 'fixture', version: '1.0.0' });

// One run tries all of a fixture's twins, through a tool that calls each of the others.
if (sound) {
  const handlers = [];
  const register = server.registerTool.bind(server);
  register('every-tool', {}, async () => {
    for (const handler of handlers) await handler();
    return done;
  });
  server.registerTool = (name, config, handler) => {
    handlers.push(handler);
    return register(name, config, handler);
  };
}

export const connect = () => server.connect(new StdioServerTransport());
