// The script that an author would write on the official client. Usage: sdk-script.js CALLS PARAMS COMMAND...
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';

const [calls, params, command, ...args] = process.argv.slice(2);
const client = new Client({ name: 'script', version: '1' });
await client.connect(new StdioClientTransport({ command, args, env: process.env }));
await client.listTools();
await Promise.all(Array.from({ length: Number(calls) }, () => client.callTool(JSON.parse(params))));
await client.close();
