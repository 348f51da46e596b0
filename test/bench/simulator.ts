import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import which from 'which';
import { inspectServer } from '../../main/workbench/simulator.ts';
import { medians, printTable } from './measure.ts';
import {
  listsPerCpuSecond,
  openStreams,
  type Simulator,
  startSimulator,
  withSimulator,
} from './simulator-process.ts';

const FLEET = 10_000;
const MILLION = 1_000_000;
const ROUNDS = 3;
const HEARING_MS = 5_000;
/** Each process sets its own clock against the system's. */
const CLOCK_SKEW_MS = 5;
const OURS = [process.execPath, join(import.meta.dirname, '..', '..', 'out', 'main', 'cli.js'), 'simulate'];
const GO = process.env.MCP_SIMULATOR_BINARY && [process.env.MCP_SIMULATOR_BINARY];
const PROGRAMS = GO ? [OURS, GO] : [OURS];
// The Go program crashes on equal intervals.
const EVERY_SECOND = ['-min-mutation-interval=1s', '-max-mutation-interval=1.000001s'];

type Row = [name: string, target: string, ours: number, go?: number | string];

export async function benchSimulator(folder: string) {
  if (process.platform !== 'linux' || !which.sync('wrk', { nothrow: true })) {
    return console.log('The simulator was not measured: that needs Linux, and wrk on PATH.\n');
  }
  const fleet = await eachProgram(FLEET, [], async (simulator) => {
    await sleep(1_000);
    const idle = await simulator.memoryMb('VmRSS');
    const streams = await openStreams(simulator, FLEET);
    await sleep(2_000);
    const streaming = await simulator.memoryMb('VmRSS');
    for (const { socket } of streams) socket.resetAndDestroy();
    return { idle, streaming };
  });
  const rates = await measureRates(folder);
  const heard = await eachProgram(FLEET, EVERY_SECOND, hear);
  const million = await measureMillion(folder);
  const tooBig = GO && `not run: about ${Math.round((fleet[1].idle * (MILLION / FLEET)) / 1024)} GB`;

  const both = <T>(results: T[], key: keyof T) => results.map((result) => result[key]) as [number, number];
  const rows: Row[] = [
    ['`tools/list` per CPU-second, 10,000 servers', '2x Go', ...(rates as [number, number])],
    ['Idle memory, 10,000 servers, MB', '0.5x Go', ...both(fleet, 'idle')],
    ['Memory with 10,000 open streams, MB', '0.5x Go', ...both(fleet, 'streaming')],
    ['1,000,000 servers: first reply, ms', '500', million.firstReplyMs, tooBig],
    ['1,000,000 servers: idle, MB', '100', million.idle, tooBig],
    [
      `1,000,000 servers: peak under ${million.requests.toLocaleString('en-US')} lists, MB`,
      '500',
      million.peak,
      tooBig,
    ],
    ['10,000 subscribers: changes heard a second', '10,000', ...both(heard, 'perSecond')],
    ['10,000 subscribers: p99 of a gap off 1 s, ms', '', ...both(heard, 'unevenMs')],
    ['10,000 subscribers: lost, or 1 s late', '0', heard[0].lost, GO && 'cannot be seen'],
    ['10,000 subscribers: p99 delay, ms', '50', heard[0].delayMs, GO && 'cannot be seen'],
  ];
  const cell = (value: Row[3]) =>
    typeof value === 'number' ? Math.round(value).toLocaleString('en-US') : value;
  printTable(
    ['Simulator', 'Target', 'mcp-workbench', 'mcp-simulator (Go)', 'Ratio'],
    rows.map(([name, target, ours, go]) => [
      name,
      target,
      cell(ours),
      cell(go) ?? 'not run',
      typeof go === 'number' ? `${(ours / go).toFixed(2)}x` : '',
    ]),
  );
}

async function eachProgram<T>(
  servers: number,
  flags: string[],
  measure: (simulator: Simulator, ours: boolean) => Promise<T>,
) {
  const results: T[] = [];
  for (const program of PROGRAMS) {
    const all = [`-servers=${servers}`, ...flags];
    results.push(await withSimulator(program, all, (simulator) => measure(simulator, program === OURS)));
  }
  return results;
}

async function measureRates(folder: string) {
  const simulators: Simulator[] = [];
  try {
    for (const program of PROGRAMS) simulators.push(await startSimulator(program, [`-servers=${FLEET}`]));
    const measures = simulators.map(
      (each) => async () => (await listsPerCpuSecond(each, FLEET, 3, folder)).rate,
    );
    for (const warmUp of measures) await warmUp();
    return await medians(ROUNDS, measures);
  } finally {
    for (const simulator of simulators) await simulator.stop();
  }
}

async function measureMillion(folder: string) {
  const flags = [`-servers=${MILLION}`];
  const [firstReplyMs] = await medians(ROUNDS, [
    () => withSimulator(OURS, flags, async (each) => each.firstReplyMs),
  ]);
  return withSimulator(OURS, flags, async (simulator) => {
    await sleep(1_000);
    const idle = await simulator.memoryMb('VmRSS');
    const { requests } = await listsPerCpuSecond(simulator, MILLION, 15, folder);
    return { firstReplyMs, idle, requests, peak: await simulator.memoryMb('VmHWM') };
  });
}

async function hear(simulator: Simulator, ours: boolean) {
  const streams = await openStreams(simulator, FLEET);
  await sleep(2_000);
  const from = Date.now();
  const within = (at: number) => at >= from && at < from + HEARING_MS;
  await sleep(HEARING_MS + 1_000);
  for (const { socket } of streams) socket.resetAndDestroy();
  const gaps = streams.flatMap(({ heard }) =>
    heard.flatMap((at, index) => (index > 0 && within(at) ? [Math.abs(at - heard[index - 1] - 1_000)] : [])),
  );
  const perSecond = streams.flatMap(({ heard }) => heard.filter(within)).length / (HEARING_MS / 1_000);
  return { perSecond, unevenMs: p99(gaps), ...(ours && (await againstSchedule(simulator, streams, from))) };
}

/** A change that is not heard before the next is due counts as lost. One change's time gives them all. */
async function againstSchedule(
  { port }: Simulator,
  streams: { id: number; heard: number[] }[],
  from: number,
) {
  const delays: number[] = [];
  let lost = 0;
  await pLimit(20).map(streams, async ({ id, heard }) => {
    const [latest] = (await inspectServer(`http://127.0.0.1:${port}`, id)).changes;
    for (let due = from + ((latest.at - from) % 1_000); due < from + HEARING_MS; due += 1_000) {
      const heardAt = heard.find((at) => at >= due - CLOCK_SKEW_MS && at < due + 1_000 - CLOCK_SKEW_MS);
      if (heardAt === undefined) lost++;
      else delays.push(heardAt - due);
    }
  });
  return { lost, delayMs: p99(delays) };
}

function p99(values: number[]) {
  return values.sort((a, b) => a - b)[Math.floor(values.length * 0.99)];
}
