import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { staysRunnable } from '../../main/diagnose/runnable.ts';
import { probe } from '../support/cli.ts';
import { lineOf, serverFile } from '../support/files.ts';
import { EVENTUALLY } from '../support/servers.ts';

test('a wait on the way to a start-up hang is not taken for the hang', async () => {
  const file = serverFile('client', 'slow-then-stuck.js');
  const { result, code } = await probe([process.execPath, file], ['--startup-timeout', '5s']);
  expect(code).toBe(1);
  expect(result.findings).toMatchObject([{ location: { file, line: lineOf(file, 'await once') } }]);
});

test.runIf(process.platform === 'linux').each([
  ['for (;;);', true],
  ['setInterval(() => {}, 1e6)', false],
])('a process that runs %s stays runnable: %s', async (code, runnable) => {
  const child = spawn(process.execPath, ['-e', `require('fs').writeSync(1, 'up'); ${code}`]);
  onTestFinished(() => void child.kill('SIGKILL'));
  await once(child.stdout, 'data');
  await expect.poll(() => staysRunnable([child.pid]), EVENTUALLY).toBe(runnable);
});
