import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import pidtree from 'pidtree';
import pidusage from 'pidusage';
import { medians, printTable } from './measure.ts';

const ROOT = join(import.meta.dirname, '..', '..');
const TAP = [process.execPath, join(ROOT, 'out', 'main', 'cli.js'), 'tap', '--'];
const SDK_SERVER = [
  process.execPath,
  join(ROOT, 'node_modules/@modelcontextprotocol/server-everything/dist/index.js'),
];
const OPENING = {
  protocolVersion: '2025-06-18',
  capabilities: {},
  clientInfo: { name: 'bench', version: '1' },
};
const CALL = JSON.stringify({ name: 'echo', arguments: { message: 'hello' } });
const SERIAL_CALLS = 3_000;
const MANY = { calls: 1_000_000, steps: 5, atOnce: 50 };

function connect([program, ...args]: string[]) {
  // With this set, every Node process first parses every root certificate.
  const { NODE_EXTRA_CA_CERTS: _, ...env } = process.env;
  const child = spawn(program, args, { env, stdio: ['pipe', 'pipe', 'ignore'] });
  let [id, owed, onAnswered] = [0, 0, () => {}];
  child.stdout.on('data', (chunk: Buffer) => {
    for (let at = chunk.indexOf(10); at >= 0; at = chunk.indexOf(10, at + 1)) if (--owed === 0) onAnswered();
  });
  const send = (count: number, method = 'tools/call', params = CALL) =>
    new Promise<void>((resolve) => {
      [owed, onAnswered] = [count, resolve];
      const line = () => `{"jsonrpc":"2.0","id":${++id},"method":"${method}","params":${params}}\n`;
      child.stdin.write(Array.from({ length: count }, line).join(''));
    });
  const close = () => once(child.stdin.end() && child, 'close');
  return { pid: child.pid, send, close, open: () => send(1, 'initialize', JSON.stringify(OPENING)) };
}

async function startUpMs(command: string[]) {
  const started = performance.now();
  const server = connect(command);
  await server.open();
  const ms = performance.now() - started;
  await server.close();
  return ms;
}

async function medianCallMicros(command: string[]) {
  const server = connect(command);
  await server.open();
  const [micros] = await medians(SERIAL_CALLS, [
    async () => {
      const started = performance.now();
      await server.send(1);
      return (performance.now() - started) * 1_000;
    },
  ]);
  await server.close();
  return micros;
}

/** In MB, of the process that forwards and the one that records, after each step. */
async function memoryOverManyCalls(command: string[]) {
  const server = connect([...TAP, ...command]);
  await server.open();
  const rows = [];
  for (let step = 1; step <= MANY.steps; step++) {
    for (let sent = 0; sent < MANY.calls / MANY.steps; sent += MANY.atOnce) await server.send(MANY.atOnce);
    // The recorder is the last child that it starts.
    const pids = [
      server.pid,
      Math.max(
        ...(await pidtree(server.pid, { advanced: true }))
          .filter(({ ppid }) => ppid === server.pid)
          .map(({ pid }) => pid),
      ),
    ];
    const usage = await pidusage(pids);
    rows.push([
      ((step * MANY.calls) / MANY.steps).toLocaleString('en-US'),
      ...pids.map((pid) => Math.round(usage[pid].memory / 2 ** 20)),
    ]);
  }
  await server.close();
  return rows;
}

export async function benchTap(folder: string) {
  const echo = [
    process.execPath,
    join(import.meta.dirname, 'servers', 'echo.js'),
    join(folder, 'tap-count'),
    '5',
    'stdio',
  ];
  const row = async (
    title: string,
    rounds: number,
    measure: (command: string[]) => Promise<number>,
    server: string[],
  ) => {
    const [direct, tapped] = await medians(rounds, [
      () => measure(server),
      () => measure([...TAP, ...server]),
    ]);
    return [title, direct, tapped, tapped - direct];
  };
  printTable(
    ['tap', 'Direct', 'Through tap', 'Added'],
    [
      await row('Start-up to the first reply, ms', 7, startUpMs, echo),
      await row('Median call, bare server, µs', 3, medianCallMicros, echo),
      await row('Median call, server-everything, µs', 1, medianCallMicros, SDK_SERVER),
    ],
  );
  printTable(['Calls through tap', 'Forwarder, MB', 'Recorder, MB'], await memoryOverManyCalls(echo));
}
