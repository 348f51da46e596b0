// A load loop on the official client. Usage: sdk-loop.js SECONDS IN_FLIGHT (URL | COMMAND...)
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';

const [seconds, inFlight, command, ...args] = process.argv.slice(2);
const client = new Client({ name: 'loop', version: '1' });
await client.connect(
  command.startsWith('http:')
    ? new StreamableHTTPClientTransport(new URL(command))
    : new StdioClientTransport({ command, args }),
);
const end = performance.now() + 1_000 * Number(seconds);
await Promise.all(
  Array.from({ length: Number(inFlight) }, async () => {
    while (performance.now() < end) await client.callTool({ name: 'echo', arguments: { message: 'hello' } });
  }),
);
await client.close();
