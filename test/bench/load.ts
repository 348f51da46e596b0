import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'smol-toml';
import which from 'which';
import { type Echo, type Generator, runGenerator, type Setting } from './generator-cost.ts';
import { medians, printTable } from './measure.ts';

const SECONDS = 5;
const IN_FLIGHT = 50;
const ROUNDS = 3;
const node = process.execPath;
const hello = { message: 'hello' };
const thousands = (rate: number) => `${(rate / 1_000).toFixed(rate < 100_000 ? 1 : 0)}k`;

function ours(cwd: string, scenario = {}, tables = {}): Generator {
  return ({ command, url }: Echo) => {
    const server = url ? { url } : { command: command[0], args: command.slice(1) };
    const workload = 'patterns' in scenario ? {} : { tool: 'echo', args: hello };
    const load = {
      type: 'sustained',
      concurrent: IN_FLIGHT,
      duration: `${SECONDS}s`,
      ...workload,
      ...scenario,
    };
    writeFileSync(join(cwd, 'bench.toml'), stringify({ server, scenario: load, ...tables }));
    return [
      node,
      join(import.meta.dirname, '..', '..', 'out', 'main', 'cli.js'),
      'run',
      '--config',
      'bench.toml',
    ];
  };
}

function peers(cwd: string): Record<string, Generator | undefined> {
  const stressPackage = `@mcp-stress/${process.platform}-${process.arch}`;
  spawnSync('npm', ['install', '--prefix', cwd, '--ignore-scripts', `${stressPackage}@0.2.1`], {
    stdio: 'ignore',
  });
  const stress = which.sync(join(cwd, 'node_modules', stressPackage, 'bin', 'mcp-stress'), { nothrow: true });
  const k6 = which.sync('k6', { nothrow: true });
  const flood = [
    'run',
    '-p',
    'tool-flood',
    '--tool',
    'echo',
    '-d',
    `${SECONDS}`,
    '-c',
    `${IN_FLIGHT}`,
    '--json',
  ];
  const steady = [
    'run',
    '--no-usage-report',
    '--quiet',
    '--vus',
    `${IN_FLIGHT}`,
    '--duration',
    `${SECONDS}s`,
  ];
  const loop = [node, join(import.meta.dirname, 'sdk-loop.js'), `${SECONDS}`, `${IN_FLIGHT}`];
  return {
    'mcp-stress 0.2.1':
      stress && (({ command, url }) => [stress, ...flood, ...(url ? ['--url', url] : ['--', ...command])]),
    'A loop on the SDK': ({ command, url }) => [...loop, ...(command ?? [url])],
    k6:
      k6 &&
      (({ url }) => [
        k6,
        ...steady,
        '--address',
        '',
        '-e',
        `URL=${url}`,
        join(import.meta.dirname, 'k6-script.js'),
      ]),
  };
}

export async function benchPeers(cwd: string) {
  const generators = Object.entries({ 'mcp-workbench': ours(cwd), ...peers(cwd) });
  const rows = generators.map(([name]) => [name]);
  for (const transport of ['stdio', 'http'] as const) {
    const rates = await medians(
      ROUNDS,
      generators.map(([name, generator]) => async () => {
        if (!generator || (name === 'k6' && transport === 'stdio')) return 0;
        return (await runGenerator(generator, { transport }, cwd)).perCpuSecond;
      }),
    );
    for (const [index, rate] of rates.entries()) {
      rows[index].push(
        rate ? thousands(rate) : 'not run',
        rate && index ? `${(rates[0] / rate).toFixed(1)}x` : '',
      );
    }
  }
  printTable(['Calls per CPU-second', 'stdio', 'Our lead', 'Streamable HTTP', 'Our lead'], rows);
}

export async function benchVariants(cwd: string) {
  const steps = [
    { tool: 'echo', args: { message: 'call {{seq}}' } },
    { tool: 'other', args: { message: '{{previous.text}}' } },
  ];
  const varied = { args: { message: 'call {{seq}}' } };
  const stdio = { transport: 'stdio' } as const;
  const http = { transport: 'http' } as const;
  const cases: [string, Setting, Generator][] = [
    ['stdio', stdio, ours(cwd)],
    ['stdio, ten times as long', stdio, ours(cwd, { duration: `${10 * SECONDS}s` })],
    ['stdio, 10,000 in flight', stdio, ours(cwd, { concurrent: 10_000 })],
    ['stdio, open load at 100,000 a second', stdio, ours(cwd, { rate: 100_000, max_in_flight: 200_000 })],
    ['stdio, varied arguments', stdio, ours(cwd, varied)],
    [
      'stdio, varied arguments, strict validation',
      stdio,
      ours(cwd, varied, { validation: { strict: true } }),
    ],
    ['stdio, two-step pattern', stdio, ours(cwd, { type: 'pattern', patterns: [{ steps }] })],
    ['stdio, 1 MB results', { ...stdio, resultBytes: 1_000_000 }, ours(cwd)],
    ['HTTP', http, ours(cwd)],
    ['HTTP, SSE replies', { transport: 'sse' }, ours(cwd)],
    ['HTTP, 1 MB results', { ...http, resultBytes: 1_000_000 }, ours(cwd)],
    ['HTTP, 1,000 sessions', http, ours(cwd, { sessions: 1_000, concurrent: 1_000 })],
    ['HTTP, 10,000 in flight', http, ours(cwd, { concurrent: 10_000 })],
    ['WebSocket', { transport: 'ws' }, ours(cwd)],
  ];
  const rows = [];
  for (const [name, setting, generator] of cases) {
    const { calls, perCpuSecond, peakMb } = await runGenerator(generator, setting, cwd);
    rows.push([name, calls.toLocaleString('en-US'), thousands(perCpuSecond), peakMb]);
  }
  printTable(['mcp-workbench, one run each', 'Calls', 'Per CPU-second', 'Peak memory, MB'], rows);
}
