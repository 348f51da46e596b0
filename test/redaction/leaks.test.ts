import { expect, test } from 'vitest';
import { PATIENT, probe, runCli } from '../support/cli.ts';
import { clientFixture, freePort, urlAt } from '../support/servers.ts';
import { everythingIn } from '../support/stored.ts';

// Every secret has this word in it, so that no spelling and no half of one can slip past the search.
const MARK = /hush/i;
const TELL = [...PATIENT, '--tool', 'tell', '--capture-stderr'];

function expectNoLeak({ cwd, stdout, stderr }) {
  const written = everythingIn(cwd);
  expect(written).toContain('[redacted]');
  expect(
    [stdout, stderr, written].join('\n').match(new RegExp(`.{0,40}${MARK.source}.{0,40}`, 'gi')),
  ).toBeNull();
}

test.concurrent('variables, flags and arguments that the server prints reach no file', async () => {
  const command = clientFixture('v1-stdio.js', '--api-key', 'hush-flag', 'postgres://me:hush-login@db/app');
  const flags = ['--env', 'PLANTED=hush "één"/1\nhush second line', '--args', '{"token":"hush-argument"}'];
  const run = await probe(command, [...TELL, ...flags]);
  expect(run.result.findings.map(({ kind }) => kind)).toEqual(['call-failed', 'stdout-noise']);
  expectNoLeak(run);
});

test.concurrent('headers, the login and the query of a URL reach no file', async () => {
  const port = await freePort();
  const url = `${urlAt(port).replace('//', '//me:hush-login@')}?k=hush-query`;
  const headers = ['--header', 'Authorization: Bearer hush-bearer', '--header', 'X-Tenant: hush-tenant'];
  const run = await probe(clientFixture('v1-http.js', port, 'json'), [...TELL, '--url', url, ...headers]);
  expect(run.result.findings[0].evidence.stderr).toContain('"x-tenant":"[redacted]"');
  expectNoLeak(run);
});

test.concurrent('a server that prints a secret and exits leaks it nowhere', async () => {
  const code = 'console.error(process.env.GIVEN, process.env.INHERITED_TOKEN); process.exit(1)';
  const env = { INHERITED_TOKEN: 'hush-inherited' };
  expectNoLeak(
    await probe([process.execPath, '-e', code], ['--env', 'GIVEN=hush-given', '--capture-stderr'], { env }),
  );
});

test.concurrent.each([
  ['--header', 'Bearer hush-token'],
  ['--env', 'hush token'],
  ['--args', '{"token": hush-token}'],
  ['--args', 'hush'],
])('the refusal of a bad %s does not repeat it', async (flag, value) => {
  const { code, stderr } = await runCli(['deadlock-probe', '--server', 'node', flag, value]);
  expect(code).toBe(2);
  expect(stderr).not.toMatch(MARK);
});
