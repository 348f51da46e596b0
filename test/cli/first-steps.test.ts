import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { joinCommand } from '../../shared/command-line.ts';
import { runCli } from '../support/cli.ts';
import { lineOf, projectRoot } from '../support/files.ts';
import { clientFixture } from '../support/servers.ts';

test.concurrent('demo places the lazy-init deadlock and passes its fixed twin', async () => {
  const { code, stdout, cwd } = await runCli(['demo', '--json']);
  const { faulty, fixed } = JSON.parse(stdout);
  const file = join(projectRoot, 'resources', 'demo', 'library.js');
  const location = { file, line: lineOf(file, 'async function query') + 1, function: 'query' };
  expect(faulty).toMatchObject({ deadlock_count: 5, findings: [{ kind: 'handler-stuck', location }] });
  expect(fixed).toMatchObject({ passed: true, throughput: { successful_requests: 5 } });
  expect(code).toBe(0);
  expect(readdirSync(cwd)).toEqual(['home']);
});

test.concurrent('--help lists the commands, and each command its flags', async () => {
  expect(await runCli(['--help'])).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/demo[\s\S]*deadlock-probe/),
  });
  expect((await runCli(['deadlock-probe', '--help'])).stdout).toMatch(/--grace-period[\s\S]*"5s"/);
});

test.concurrent('doctor checks the machine and lists the tools of a server that starts', async () => {
  const { code, stdout } = await runCli(['doctor', '--server', joinCommand(clientFixture('raw.js'))]);
  expect(stdout).toMatch(/^ok +Store/m);
  expect(stdout).toMatch(/^ok +Server +raw speaks 2025-11-25 and lists 2 tools: on_first_page, echo/m);
  expect(code).toBe(0);
});

test.concurrent('doctor fails on a server that does not start and on a folder that is a file', async () => {
  const flags = [
    '--server',
    'no-such-program-anywhere',
    '--runs-dir',
    join(projectRoot, 'package.json', 'runs'),
  ];
  const { code, stdout } = await runCli(['doctor', '--json', ...flags]);
  const failed = JSON.parse(stdout).checks.filter(({ status, hint }) => status === 'failed' && hint);
  expect(failed.map(({ name }) => name)).toEqual(['Reports', 'Server']);
  expect(code).toBe(1);
});
