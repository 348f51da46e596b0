import assert from 'node:assert/strict';
import { join } from 'node:path';
import { joinCommand } from '../../shared/command-line.ts';
import { cli, hasPython, node, nodeServer, published, pythonServer } from './commands.ts';
import { medians, printTable, timeCommand } from './measure.ts';

const tools = (count: number, ms: number) => [
  node,
  join(import.meta.dirname, 'servers', 'tools.js'),
  `${count}`,
  `${ms}`,
];
const faulty = (tool: string) => [
  node,
  join(import.meta.dirname, '..', 'servers', 'check', 'triggers.mjs'),
  tool,
];
const IMPATIENT = ['--hang-threshold', '1s', '--grace-period', '1s'];

export async function benchCheck(cwd: string) {
  const cases = [
    ['Node, 3 tools', tools(3, 0), 5],
    ['server-memory', published('server-memory'), 5],
    ['server-filesystem', [...published('server-filesystem'), cwd], 5],
    ['Python SDK', pythonServer, 15],
    ['A tool that takes 700 ms', tools(1, 700), 15],
    ['200 tools', tools(200, 0), 60],
    ['Node, a hang on the first call', nodeServer, 30, [...IMPATIENT, '--tool', 'wait']],
    ['Node, a hang after a cancellation', faulty('render'), 30, IMPATIENT],
    ['Python, a blocked loop', pythonServer, 30, [...IMPATIENT, '--tool', 'block']],
  ].filter(([, server]) => hasPython || server !== pythonServer);
  const rows = [];
  for (const [name, server, target, hangFlags] of cases) {
    const [ms] = await medians(3, [
      async () => {
        const { ms, code } = await timeCommand(
          [...cli, 'check', '--server', joinCommand(server), ...(hangFlags ?? [])],
          { cwd },
        );
        assert.equal(code, hangFlags ? 1 : 0, `${name} got the wrong verdict`);
        return ms;
      },
    ]);
    rows.push([name, (ms / 1_000).toFixed(1), `under ${target}`]);
  }
  printTable(['`check`', 'Seconds', 'Target'], rows);
}
