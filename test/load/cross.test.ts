import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { joinCommand } from '../../shared/command-line.ts';
import { runResultSchema } from '../../shared/run-result.ts';
import { runCli, startCli } from '../support/cli.ts';
import { clientFixture, EVENTUALLY } from '../support/servers.ts';
import { everythingIn, latestRun } from '../support/stored.ts';

const SECRET = 'hunter2-hunter2';
const SOUND = clientFixture('raw.js');
const WITH_SECRET = clientFixture('raw.js', '--token', SECRET);

const cross = (servers: string[][], ...flags: string[]) => [
  'cross',
  ...servers.flatMap((command) => ['--server', joinCommand(command)]),
  ...['--startup-timeout', '60s', ...flags],
];

function tableOf(markdown: string) {
  const [titles, , ...rows] = markdown
    .split('\n')
    .filter((line) => line.startsWith('|'))
    .map((line) => line.split('|').map((cell) => cell.trim()));
  return rows.map((cells) => Object.fromEntries(titles.map((title, index) => [title, cells[index]])));
}

test.concurrent('gives each server a row, also one that does not start, and keeps secrets out', async () => {
  const exits = [process.execPath, '-e', 'console.error("no " + "database"); process.exit(3)'];
  const servers = [exits, WITH_SECRET, clientFixture('raw.js', 'internal-error')];
  const { code, stdout, stderr, cwd } = await runCli(cross(servers, '--duration', '300ms'));

  expect(code).toBe(1);
  expect(stdout).toMatch(/^# FAIL: 1 of 3 servers passed/);
  expect(stdout).toContain('1 call at a time');
  expect(tableOf(stdout)).toMatchObject([
    { Result: 'ERROR', Errors: '', Grade: '' },
    {
      Result: 'PASS',
      Errors: '0%',
      Deadlocks: '0',
      p99: expect.stringMatching(/s$/),
      Grade: expect.stringMatching(/^[A-F]$/),
    },
    { Result: 'FAIL', 'Calls/s': '0', Errors: '100%', p99: '–', Grade: 'F' },
  ]);
  expect(stdout).toMatch(/exited with code 3.*no database/s);
  expect(readdirSync(join(cwd, 'runs'))).toHaveLength(3);
  expect(stdout + stderr + everythingIn(cwd)).not.toContain(SECRET);
});

test.concurrent('probes each server in turn, and prints every result as JSON', async () => {
  const { code, stdout } = await runCli(
    cross([SOUND, SOUND], '--scenario', 'deadlock', '--concurrent', '3', '--json'),
  );
  const { passed, servers } = JSON.parse(stdout);
  const [first, second] = servers.map(({ result }) => runResultSchema.parse(result));

  expect([code, passed]).toEqual([0, true]);
  expect(second).toMatchObject({
    scenario: { name: 'deadlock_probe' },
    throughput: { successful_requests: 3 },
  });
  expect(Date.parse(second.started_at)).toBeGreaterThan(Date.parse(first.started_at));
});

test.skipIf(process.platform === 'win32')('prints what is done at Ctrl-C, and starts no more', async () => {
  const { child, cwd, finished } = startCli(
    cross([['no-such-program'], SOUND, WITH_SECRET], '--duration', '10m'),
  );
  const calling = async () =>
    existsSync(join(cwd, 'home', 'workbench.db')) &&
    (await latestRun(cwd)).frames.some(({ totals }) => totals?.throughput.total_requests > 0);
  await expect.poll(calling, EVENTUALLY).toBe(true);
  child.kill('SIGINT');
  const { code, stdout } = await finished;

  expect(code).toBe(2);
  expect(tableOf(stdout).map(({ Result, Grade }) => [Result, Grade])).toEqual([
    ['ERROR', ''],
    ['STOPPED', ''],
    ['NOT RUN', ''],
  ]);
  expect(stdout).not.toContain(SECRET);
});

test.concurrent('checks every command before it starts the first', async () => {
  const { code, stderr, cwd } = await runCli([...cross([SOUND]), '--server', 'node "unclosed']);
  expect([code, stderr]).toEqual([2, expect.stringContaining('cannot be read')]);
  expect(readdirSync(cwd)).toEqual([]);
});
