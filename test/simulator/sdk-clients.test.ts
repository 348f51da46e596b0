import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { Client as ClientV2, StreamableHTTPClientTransport as HttpV2 } from '@modelcontextprotocol/client';
import { StdioClientTransport as StdioV2 } from '@modelcontextprotocol/client/stdio';
import { Client as ClientV1 } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport as StdioV1 } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport as HttpV1 } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { describe, expect, onTestFinished, test } from 'vitest';
import { serverUrl } from '../../shared/simulator.ts';
import { cliFile } from '../support/cli.ts';
import { describeWith } from '../support/requirements.ts';
import {
  argumentsFor,
  CONTRACT,
  contractFile,
  eventually,
  every,
  LIST_CHANGED,
  startFleet,
} from './support.ts';

const INFO = { name: 'test', version: '1' };
const SDKS = [
  { name: 'SDK v1', create: () => new ClientV1(INFO), Http: HttpV1, Stdio: StdioV1 },
  {
    name: 'SDK v2 on 2026-07-28',
    create: () => new ClientV2(INFO, { versionNegotiation: { mode: { pin: '2026-07-28' } } }),
    Http: HttpV2,
    Stdio: StdioV2,
  },
];

describe.each(SDKS)('$name', ({ create, Http, Stdio }) => {
  async function connect(transport) {
    const client = create();
    onTestFinished(() => client.close());
    await client.connect(transport);
    return client;
  }
  const overHttp = async (settings) =>
    connect(new Http(new URL(serverUrl((await startFleet(settings)).url, 0))));

  test('it connects, lists and calls', async () => {
    const client = await overHttp({});
    expect(client.getServerVersion().name).toBe('mcp-simulator-0');
    for (const tool of (await client.listTools()).tools) {
      const { content } = await client.callTool({ name: tool.name, arguments: argumentsFor(tool) });
      expect(JSON.parse(content[0].text)).toMatchObject({ status: 'ok', tool: tool.name });
    }
  });

  const flags = ['--stdio', '--min-mutation-interval=20ms', '--max-mutation-interval=20ms'];
  test.each([
    ['HTTP', () => overHttp(every(20))],
    ['stdio', () => connect(new Stdio({ command: process.execPath, args: [cliFile, 'simulate', ...flags] }))],
  ])('it hears changes on %s, and then lists other tools', async (_transport, open) => {
    const client = await open();
    const heard = [];
    client.fallbackNotificationHandler = async ({ method }) => void heard.push(method);
    await client.listen?.({ toolsListChanged: true });
    const { tools } = await client.listTools();
    await eventually(() => heard).toContain(LIST_CHANGED);
    await eventually(async () => (await client.listTools()).tools).not.toEqual(tools);
  });

  test('it uses all of a contract', async () => {
    const client = await overHttp({ contract: contractFile() });
    expect(client.getInstructions()).toBe(CONTRACT.instructions);
    expect((await client.listPrompts()).prompts).toEqual(CONTRACT.prompts);
    expect((await client.listResources()).resources).toEqual(CONTRACT.resources);
    expect((await client.listResourceTemplates()).resourceTemplates).toEqual(CONTRACT.resourceTemplates);
    expect((await client.listTools()).tools).toEqual(CONTRACT.tools);

    const forecast = (city) => client.callTool({ name: 'forecast', arguments: { city } });
    expect((await forecast('Zürich')).structuredContent.sky).toMatch(/^(clear|grey)$/);
    expect(await forecast('Z')).toMatchObject({ isError: true });
    expect(
      (await client.getPrompt({ name: 'pack', arguments: { city: 'Oslo' } })).messages[0].content.text,
    ).toContain('Oslo');
    await expect(client.getPrompt({ name: 'pack' })).rejects.toThrow('needs the argument city');
    for (const uri of ['weather://cities', 'weather://city/oslo']) {
      expect((await client.readResource({ uri })).contents).toMatchObject([{ uri }]);
    }
    await expect(client.readResource({ uri: 'weather://moon' })).rejects.toThrow('not found');
  });
});

describeWith('Python with mcp', 'the Python SDK', (python) => {
  test('it connects, lists, calls and hears changes', async ({ signal }) => {
    const urls = [await startFleet(), await startFleet(every(20))].map(({ url }) => serverUrl(url, 7));
    const { stdout } = await promisify(execFile)(
      python,
      [join(import.meta.dirname, 'sdk_client.py'), ...urls],
      { signal },
    );
    expect(JSON.parse(stdout)).toMatchObject({ server: 'mcp-simulator-7', result: { status: 'ok' } });
  });
});
