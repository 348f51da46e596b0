import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';

/** Runs a command to its end. `endedAt` is on the clock that a run's `started_at` uses. */
export async function timeCommand([program, ...args]: string[], options: { cwd: string; env?: object }) {
  const started = performance.now();
  const child = spawn(program, args, {
    cwd: options.cwd,
    env: { ...process.env, ...options.env },
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const [stdout, [code]] = await Promise.all([text(child.stdout), once(child, 'close')]);
  return { ms: performance.now() - started, endedAt: Date.now(), stdout, code };
}

/** The median of each measure. They take turns, so that a drift in the machine's speed falls on all alike. */
export async function medians(rounds: number, measures: (() => Promise<number>)[]) {
  const samples = measures.map((): number[] => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, measure] of measures.entries()) samples[index].push(await measure());
  }
  return samples.map((values) => Math.round(values.sort((a, b) => a - b)[Math.floor(rounds / 2)]));
}

export function printTable(header: string[], rows: (string | number)[][]) {
  const line = (cells: (string | number)[]) => `| ${cells.join(' | ')} |`;
  console.log(
    [line(header), line(header.map((_, index) => (index ? '--:' : '---'))), ...rows.map(line), ''].join('\n'),
  );
}
