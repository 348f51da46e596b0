import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { replayJob } from '../../main/replay/replay-job.ts';
import { prepareReplay } from '../../main/workbench/replay.ts';
import { scratchFolder, serverFile } from '../support/files.ts';

export const HEADER = {
  format: 'mcp-trace/1',
  run_id: '1',
  server: 'node server.js',
  started_at: '2026-01-01T00:00:00Z',
};

const line =
  (dir: string) =>
  (message: object, fields = {}) => ({
    dir,
    elapsed_ms: 0,
    body: JSON.stringify({ jsonrpc: '2.0', ...message }),
    ...fields,
  });
export const [client, server] = [line('c2s'), line('s2c')];

export const text = (value: string) => ({ content: [{ type: 'text', text: value }] });
export const call = (id: number, name: string, args = {}, fields = {}) =>
  client({ id, method: 'tools/call', params: { name, arguments: args } }, fields);
export const reply = (id: number, value = 'done', fields = {}) => server({ id, result: text(value) }, fields);
export const cancel = (requestId: number, elapsed_ms: number) =>
  client({ method: 'notifications/cancelled', params: { requestId } }, { elapsed_ms });
export const initialize = (id = 0, capabilities = {}) =>
  client({ id, method: 'initialize', params: { protocolVersion: '2025-06-18', capabilities } });

export const traceText = (lines: object[]) =>
  [HEADER, ...lines].map((entry) => `${JSON.stringify(entry)}\n`).join('');

export function traceFile(content: object[] | string | Buffer) {
  const file = join(scratchFolder(), 'trace.jsonl');
  writeFileSync(file, Array.isArray(content) ? traceText(content) : content);
  return file;
}

export const triggers = (...args: string[]) => [
  process.execPath,
  serverFile('check', 'triggers.mjs'),
  ...args,
];
export const witness = [process.execPath, serverFile('replay', 'witness.mjs')];

/** Plays a trace in this process, with the patience for a sound server unless `settings` has less. */
export async function replay(lines: object[], target: string[] | object, settings = {}) {
  const { request } = await prepareReplay(traceFile(lines), {
    target: { ...(Array.isArray(target) ? { command: target } : target), startupTimeoutMs: 60_000 },
    hangThresholdMs: 30_000,
    ...settings,
  });
  const run = { id: '1', startedAt: new Date().toISOString() };
  return replayJob({ ...request, run }, () => {}, new AbortController().signal);
}
