import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isListening } from '../../main/client/http/is-listening.ts';
import { waitForFile } from '../../main/diagnose/runtimes/probe-files.ts';
import { joinCommand } from '../../shared/command-line.ts';
import { timeCommand } from './measure.ts';

export type Echo = { command: string[]; url?: undefined } | { url: string; command?: undefined };
export type Generator = (echo: Echo) => string[];
export interface Setting {
  transport: 'stdio' | 'http' | 'sse' | 'ws';
  resultBytes?: number;
}

/**
 * One run of a generator against a fresh echo server. The calls are those that the server counted, and the CPU
 * time is that of the generator's whole process tree from start to exit.
 */
export async function runGenerator(
  generator: Generator,
  { transport, resultBytes = 5 }: Setting,
  cwd: string,
) {
  const countFile = join(cwd, 'count');
  rmSync(countFile, { force: true });
  const echo = [
    process.execPath,
    join(import.meta.dirname, 'servers', 'echo.js'),
    countFile,
    `${resultBytes}`,
    transport,
  ];
  const server = transport === 'stdio' ? undefined : await listen(echo, transport === 'ws' ? 'ws' : 'http');
  // On stdio the server is orphaned at once, which keeps its CPU time out of the generator's tree.
  const orphaned = ['sh', '-c', `exec 3<&0; (${joinCommand(echo)} <&3 &); exec sleep 1000 >&-`];
  const command = generator(server ? { url: server.url } : { command: orphaned });

  const peak = watchPeakMemory(join(cwd, 'pid'));
  const script = `${joinCommand(command)} >/dev/null & echo $! >pid; wait $!; status=$?; times; exit $status`;
  const { stdout, code } = await timeCommand(['bash', '-c', script], { cwd, env: { LC_ALL: 'C' } });
  const peakMb = peak();
  server?.child.kill('SIGTERM');
  assert.equal(code, 0, `${joinCommand(command)} failed`);
  const [, , user, system] = [...stdout.matchAll(/(\d+)m([\d.]+)s/g)].map(([, min, sec]) => 60 * +min + +sec);
  await waitForFile(countFile, 5_000);
  await sleep(50);
  const calls = Number(readFileSync(countFile, 'utf8'));
  return { calls, perCpuSecond: calls / (user + system), peakMb };
}

async function listen([program, ...args]: string[], scheme: string) {
  const finder = createServer().listen(0, '127.0.0.1');
  await once(finder, 'listening');
  const { port } = finder.address();
  await once(finder.close(), 'close');
  const child = spawn(program, [...args, String(port)], { stdio: 'inherit' });
  const url = `${scheme}://127.0.0.1:${port}/mcp`;
  while (!(await isListening(url))) await sleep(20);
  return { child, url };
}

/** The kernel's high-water mark of resident memory, as last seen. Linux only. */
function watchPeakMemory(pidFile: string) {
  let peakMb = Number.NaN;
  const timer = setInterval(() => {
    try {
      const status = readFileSync(`/proc/${readFileSync(pidFile, 'utf8').trim()}/status`, 'utf8');
      peakMb = Math.round(Number(/VmHWM:\s*(\d+)/.exec(status)[1]) / 1024);
    } catch {
      // It has not started, or has ended.
    }
  }, 200);
  return () => {
    clearInterval(timer);
    return peakMb;
  };
}
