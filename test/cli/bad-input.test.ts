import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { joinCommand } from '../../shared/command-line.ts';
import { PATIENT, probe, runCli } from '../support/cli.ts';
import { scratchFolder } from '../support/files.ts';
import { clientFixture, freePort, urlAt } from '../support/servers.ts';
import { repliesOf } from '../support/stored.ts';

const server = (...command: string[]) => ['--server', joinCommand(command), '--startup-timeout', '60s'];
const raw = (quirk: string) => server(...clientFixture('raw.js', quirk));
const script = (code: string) => server(process.execPath, '-e', code);
const SDK = server(...clientFixture('v1-stdio.js'));

function expectRefusal({ code, stdout, stderr }, cause: RegExp) {
  expect({ code, stdout }).toEqual({ code: 2, stdout: '' });
  expect(stderr).toMatch(cause);
  expect(stderr).toMatch(/^Hint: \S/m);
  expect(stderr).not.toMatch(/^\s+at /m);
}

test.concurrent.each([
  ['no server', [], /No server was given/],
  ['an unknown flag', [...SDK, '--concurent', '2'], /Did you mean --concurrent/],
  ['a missing program', server('no-such-program-anywhere'), /no-such-program-anywhere/],
  ['an empty command', ['--server', ' '], /command is empty/],
  ['an open quote', ['--server', 'node "a.js'], /cannot be read/],
  ['a pipeline', ['--server', 'cd app && node a.js'], /no shell runs it/],
  ['a missing folder', [...SDK, '--cwd', 'nowhere'], /nowhere does not exist/],
  ['a server that exits', script('console.error("no config"); process.exit(3)'), /code 3[\s\S]*no config/],
  ['an unknown tool', [...SDK, '--tool', 'Greets'], /no tool named "Greets"[\s\S]*Did you mean greet/],
  ['a tool like no other', [...SDK, '--tool', 'zzzzzzzz'], /--tool: echo, greet/],
  ['--args that is not JSON', [...SDK, '--args', "{'a': 1}"], /--args is not valid JSON/],
  ['--args that is not an object', [...SDK, '--args', '[1]'], /not an object/],
  ['--args in a missing file', [...SDK, '--args', '@none.json'], /none\.json/],
  ['a duration with no unit', [...SDK, '--hang-threshold', '2'], /--hang-threshold is "2"/],
  ['no calls', [...SDK, '--concurrent', '0'], /--concurrent must be at least 1/],
  ['too many calls', [...SDK, '--concurrent', '10001'], /must be at most 10000/],
  ['too long a wait', [...SDK, '--grace-period', '30d'], /--grace-period must be at most 1d/],
  ['a bad variable', [...SDK, '--env', 'NOT_SET_ANYWHERE'], /--env number 1/],
  ['a bad header', ['--url', 'http://127.0.0.1/', '--header', 'no colon'], /--header number 1/],
  ['a URL with no scheme', ['--url', 'localhost:3000/mcp'], /http:\/\//],
  ['an endless line at start-up', raw('endless-line-at-start'), /64 MiB on stdout without a newline/],
  ['an endless line in a call', [...raw('endless-line'), ...PATIENT], /64 MiB on stdout without a newline/],
  ['an unknown revision', raw('unknown-version'), /1999-01-01/],
])('refuses %s', async (_, flags, cause) => {
  expectRefusal(await runCli(['deadlock-probe', ...flags]), cause);
});

test.concurrent('gives up on a server that never answers', async () => {
  const silent = script('process.stdin.resume()');
  expectRefusal(
    await runCli(['deadlock-probe', ...silent, '--startup-timeout', '1s']),
    /did not answer the handshake within 1s/,
  );
});

test.concurrent('names a URL where nothing listens', async () => {
  expectRefusal(
    await runCli(['deadlock-probe', '--url', urlAt(await freePort())]),
    /Cannot reach .*ECONNREFUSED/,
  );
});

test.concurrent('refuses an output folder that cannot be made', async () => {
  const cwd = scratchFolder();
  writeFileSync(join(cwd, 'runs'), '');
  expectRefusal(await runCli(['deadlock-probe', ...SDK], { cwd }), /reports cannot be written/);
});

test.concurrent('refuses an unknown command, and names the near one', async () => {
  expectRefusal(await runCli(['deadlock-prob']), /Did you mean deadlock-probe/);
});

test.concurrent('with --json a refusal is one JSON document', async () => {
  const { stdout, code } = await runCli(['deadlock-probe', '--json', ...SDK, '--args', '{']);
  expect(code).toBe(2);
  expect(JSON.parse(stdout)).toMatchObject({ passed: false, error: { code: 'bad-usage' } });
});

test.concurrent.each(['utf8', 'utf16le'])(
  'reads --args from a %s file with a byte-order mark',
  async (encoding) => {
    const cwd = scratchFolder();
    writeFileSync(join(cwd, 'args.json'), '\uFEFF{\r\n"name": "Zoë"\r\n}\r\n', encoding);
    const flags = [...PATIENT, '--tool', 'greet', '--args', '@args.json', '--concurrent', '1'];
    expect(await repliesOf(await probe(clientFixture('v1-stdio.js'), flags, { cwd }))).toEqual(['hello Zoë']);
  },
);
