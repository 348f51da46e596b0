import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';

/** What a server needs by itself, with no probe in it: from its start to the last reply of the calls. */
export async function ownTime([program, ...args]: string[], params: object, calls: number) {
  const started = performance.now();
  const server = spawn(program, args, { stdio: ['pipe', 'pipe', 'ignore'] });
  const lines = createInterface({ input: server.stdout })[Symbol.asyncIterator]();
  let id = 0;
  const send = (message: object) => server.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  const ask = async (method: string, params: object, count = 1) => {
    for (let sent = 0; sent < count; sent++) send({ id: ++id, method, params });
    for (let replies = 0; replies < count; ) if (JSON.parse((await lines.next()).value).result) replies++;
  };

  await ask('initialize', {
    protocolVersion: '2025-11-25',
    capabilities: {},
    clientInfo: { name: 'bench', version: '1' },
  });
  send({ method: 'notifications/initialized' });
  await ask('tools/list', {});
  await ask('tools/call', params, calls);
  const ms = performance.now() - started;
  server.kill('SIGKILL');
  await once(server, 'close');
  return ms;
}
