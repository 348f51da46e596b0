import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { createParser } from 'eventsource-parser';
import { expect, onTestFinished } from 'vitest';
import { simulate } from '../../main/workbench/simulator.ts';
import type { JobRunner } from '../../shared/jobs.ts';
import { type SimulatorEvent, type SimulatorSettings, serverUrl } from '../../shared/simulator.ts';
import { scratchFolder } from '../support/files.ts';
import { EVENTUALLY } from '../support/servers.ts';

const HOUR = 3_600_000;
export const every = (ms: number) => ({ minMutationIntervalMs: ms, maxMutationIntervalMs: ms });
export const LIST_CHANGED = 'notifications/tools/list_changed';
export const rpc = (method: string, params?: object, id: unknown = 1) => ({
  jsonrpc: '2.0',
  id,
  method,
  params,
});
export const eventually = <T>(read: () => T) => expect.poll(read, EVENTUALLY);

/** A simulator in this process, which ends with the test. Nothing changes unless the settings ask for it. */
export async function startFleet(settings: SimulatorSettings = {}, runJob?: JobRunner) {
  const abort = new AbortController();
  const events: SimulatorEvent[] = [];
  let finished: ReturnType<typeof simulate>;
  const url = await new Promise<string>((resolve, reject) => {
    const emit = (event: SimulatorEvent) => {
      events.push(event);
      if (event.type === 'listening') resolve(event.url);
    };
    finished = simulate({ port: 0, seed: 1, ...every(HOUR), ...settings }, emit, abort.signal, runJob);
    finished.catch(reject);
  });
  const stop = () => {
    abort.abort();
    return finished;
  };
  onTestFinished(async () => void (await stop()));

  const send = (message: unknown, { id = 0, headers = {}, signal = undefined } = {}) =>
    fetch(serverUrl(url, id), {
      method: 'POST',
      headers: { accept: 'application/json, text/event-stream', ...headers },
      body: typeof message === 'string' ? message : JSON.stringify(message),
      signal,
    });
  const ask = async (...call: Parameters<typeof send>) => {
    const response = await send(...call);
    return { status: response.status, ...(await response.json()) };
  };
  const metric = async (name: string) => {
    const lines = (await (await fetch(`${url}/metrics`)).text()).split('\n');
    return Number(lines.find((line) => line.startsWith(`mcp_simulator_${name} `)).split(' ')[1]);
  };
  const subscribe = async (id = 0, headers = {}) => hear(await fetch(serverUrl(url, id), { headers }));
  return { url, events, stop, send, ask, metric, subscribe };
}

/** Gathers an event stream's messages as they come. */
export function hear(response: Response) {
  expect(response.headers.get('content-type')).toBe('text/event-stream');
  const messages = [];
  const parser = createParser({ onEvent: ({ data }) => messages.push(JSON.parse(data)) });
  const read = async () => {
    for await (const text of response.body.pipeThrough(new TextDecoderStream())) parser.feed(text);
  };
  const ending = read().then(
    () => 'ended',
    () => 'cut',
  );
  return { messages, ending };
}

/** A request of the stateless revision, and the options that send it. */
export function stateless(method: string, params = {}, headers = {}, version = '2026-07-28') {
  const _meta = {
    'io.modelcontextprotocol/protocolVersion': version,
    'io.modelcontextprotocol/clientCapabilities': {},
  };
  const all = { 'mcp-protocol-version': version, 'mcp-method': method, ...headers };
  return [rpc(method, { _meta, ...params }), { headers: all }] as const;
}

export async function rawSocket(port: number | string) {
  const socket = connect(Number(port), '127.0.0.1').setNoDelay().setEncoding('utf8');
  onTestFinished(() => void socket.destroy());
  await once(socket, 'connect');
  const raw = { socket, text: '', closed: new Promise((resolve) => socket.on('close', resolve)) };
  socket.on('error', () => {});
  socket.on('data', (text) => {
    raw.text += text;
  });
  return raw;
}

export function argumentsFor({ inputSchema }) {
  const values = { string: 'x', integer: 3, number: 0.5, boolean: true };
  return Object.fromEntries(
    Object.entries(inputSchema.properties).map(([name, { type }]) => [name, values[type]]),
  );
}

export const CONTRACT = {
  instructions: 'Météo for any city.',
  tools: [
    {
      name: 'forecast',
      description: 'The weather in °C',
      inputSchema: {
        type: 'object',
        properties: { city: { type: 'string', minLength: 2, 'x-mcp-header': 'City' } },
        required: ['city'],
      },
      outputSchema: {
        type: 'object',
        properties: {
          celsius: { type: 'integer', minimum: -5, maximum: 5 },
          sky: { enum: ['clear', 'grey'] },
        },
        required: ['celsius', 'sky'],
        additionalProperties: false,
      },
    },
  ],
  prompts: [{ name: 'pack', description: 'What to pack', arguments: [{ name: 'city', required: true }] }],
  resources: [{ uri: 'weather://cities', name: 'cities', mimeType: 'application/json' }],
  resourceTemplates: [{ uriTemplate: 'weather://city/{name}', name: 'city' }],
};

export function contractFile(contract: object = CONTRACT) {
  const file = join(scratchFolder(), 'contract.json');
  writeFileSync(file, JSON.stringify(contract));
  return file;
}
