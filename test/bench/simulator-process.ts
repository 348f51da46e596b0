import assert from 'node:assert/strict';
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import pidtree from 'pidtree';

const LIST = '{"jsonrpc":"2.0","id":1,"method":"tools/list","params":{}}';
const TICKS_PER_SECOND = 100;
const CONNECTING_AT_ONCE = 200;

export type Simulator = Awaited<ReturnType<typeof startSimulator>>;

/** Runs `use` on a fresh simulator. Both programs take the same flags. */
export async function withSimulator<T>(
  command: string[],
  flags: string[],
  use: (simulator: Simulator) => Promise<T>,
) {
  const simulator = await startSimulator(command, flags);
  try {
    return await use(simulator);
  } finally {
    await simulator.stop();
  }
}

export async function startSimulator([program, ...args]: string[], flags: string[]) {
  const finder = createServer().listen(0, '127.0.0.1');
  await once(finder, 'listening');
  const { port } = finder.address();
  await once(finder.close(), 'close');

  const started = performance.now();
  const child = spawn(program, [...args, `-port=${port}`, ...flags], { stdio: 'ignore' });
  const exited = once(child, 'exit');
  while (!(await answersList(port))) {
    assert.equal(child.exitCode, null, `${program} ended before it answered`);
    await sleep(5);
  }
  const firstReplyMs = performance.now() - started;
  const sumOverTree = async (file: string, read: (text: string) => number) =>
    (await pidtree(child.pid, { root: true })).reduce(
      (sum, pid) => sum + read(readFileSync(`/proc/${pid}/${file}`, 'utf8')),
      0,
    );
  return {
    port,
    firstReplyMs,
    /** `VmHWM` is the kernel's high-water mark. */
    memoryMb: (field: 'VmRSS' | 'VmHWM') =>
      sumOverTree('status', (text) => Number(text.match(`${field}:\\s*(\\d+)`)[1]) / 1024),
    cpuSeconds: () =>
      sumOverTree('stat', (text) => {
        const [user, system] = text.split(') ')[1].split(' ').slice(11, 13);
        return (Number(user) + Number(system)) / TICKS_PER_SECOND;
      }),
    stop: () => {
      child.kill('SIGKILL');
      return exited;
    },
  };
}

async function answersList(port: number) {
  const socket = connect(port, '127.0.0.1');
  socket.write(
    `POST /server/0/mcp HTTP/1.1\r\nHost: localhost\r\nContent-Length: ${LIST.length}\r\n\r\n${LIST}`,
  );
  const [reply] = await once(socket, 'data').catch(() => ['']);
  socket.destroy();
  return String(reply).startsWith('HTTP/1.1 200');
}

/** Lists every server in turn with wrk, in a scattered order. */
export async function listsPerCpuSecond(
  simulator: Simulator,
  servers: number,
  seconds: number,
  folder: string,
) {
  const script = join(folder, 'list.lua');
  writeFileSync(
    script,
    `local id = 0
local headers = { ["Content-Type"] = "application/json", ["Accept"] = "application/json, text/event-stream" }
request = function()
  id = (id + 7919) % ${servers}
  return wrk.format("POST", "/server/" .. id .. "/mcp", headers, '${LIST}')
end`,
  );
  const before = await simulator.cpuSeconds();
  const flags = [
    '-t1',
    '-c50',
    `-d${seconds}s`,
    '--timeout',
    '10s',
    '-s',
    script,
    `http://127.0.0.1:${simulator.port}`,
  ];
  const { stdout } = await promisify(execFile)('wrk', flags);
  assert.doesNotMatch(stdout, /Non-2xx|Socket errors/);
  const requests = Number(stdout.match(/(\d+) requests in/)[1]);
  return { requests, rate: requests / ((await simulator.cpuSeconds()) - before) };
}

/** A GET stream to each of the first servers, with the Unix times at which it heard each change. */
export async function openStreams({ port }: Simulator, count: number) {
  const now = () => performance.timeOrigin + performance.now();
  const open = async (id: number) => {
    const socket = connect(port, '127.0.0.1');
    socket.write(`GET /server/${id}/mcp HTTP/1.1\r\nHost: localhost\r\nAccept: text/event-stream\r\n\r\n`);
    assert.match(String((await once(socket, 'data'))[0]), /^HTTP\/1.1 200/);
    const stream = { id, socket, heard: [] as number[] };
    socket.on('error', () => {});
    socket.on('data', (data) => {
      for (const _ of String(data).matchAll(/list_changed/g)) stream.heard.push(now());
    });
    return stream;
  };
  const streams = [];
  while (streams.length < count) {
    const length = Math.min(CONNECTING_AT_ONCE, count - streams.length);
    streams.push(...(await Promise.all(Array.from({ length }, (_, index) => open(streams.length + index)))));
  }
  return streams;
}
