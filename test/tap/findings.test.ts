import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openDatabase } from '../../main/store/database.ts';
import { TapStore } from '../../main/store/tap-store.ts';
import { lineOf } from '../support/files.ts';
import { everythingIn, latestRun } from '../support/stored.ts';
import { PLAIN, PLAIN_FILE, rawClient, resultIn, traceIn, untilFound } from './support.ts';

const QUICK = ['--hang-threshold', '200ms', '--grace-period', '200ms'];
const kindsOf = ({ findings }) => findings.map(({ kind }) => kind).sort();

test('a hang is placed while the session goes on, and the client is named for not cancelling', async () => {
  const client = rawClient([...QUICK, ...PLAIN]);
  await client.request('open', 'initialize');
  void client.call('a-b', 'stuck');
  await untilFound(client.cwd, 'handler-stuck');
  expect(await client.call('c-d', 'echo')).toBeDefined();
  await client.end();
  const result = await resultIn(client.cwd);
  expect(result).toMatchObject({ passed: false, deadlock_count: 1, server: { name: 'plain' } });
  expect(result.findings[0]).toMatchObject({
    kind: 'handler-stuck',
    tool: 'stuck',
    location: { file: PLAIN_FILE, line: lineOf(PLAIN_FILE, 'never settles') },
  });
  expect(kindsOf(result)).toContain('timeout-not-cancelled');
  expect(client.stderr).toBe('');
});

test("an unanswered request is the client's fault, and a call that then returns is no hang", async () => {
  const client = rawClient([...QUICK, ...PLAIN]);
  await client.request(0, 'initialize');
  const call = client.call(1, 'roots');
  await untilFound(client.cwd, 'waiting-on-client');
  await untilFound(client.cwd, 'request-unanswered');
  client.send({ id: 'ask-1', result: { roots: [] } });
  await call;
  await client.end();
  expect(await resultIn(client.cwd)).toMatchObject({
    passed: true,
    findings: [{ kind: 'request-unanswered' }],
  });
});

test('names what watching shows, a crash with its line, and keeps no secret', async () => {
  const secrets = { SERVICE_TOKEN: 'tok-4f9a', DATABASE_URL: 'postgres://app:hunter2hunter2@db/main' };
  const client = rawClient(['--trace', 'trace.jsonl', '--hang-threshold', '60s', ...PLAIN], secrets);
  await client.request(0, 'initialize');
  await client.request(1, 'tools/list');
  await client.request(2, 'tools/list');
  await client.request(3, 'prompts/list');
  await client.request(4, 'prompts/list', { cursor: 'again' });
  await client.call(5, 'noisy');
  await client.call(6, 'shaped');
  client.child.stdin.write('hello\n');
  const leaked = await client.call(7, 'leak', { password: 'c0rrect h0rse!' });
  expect(leaked.content[0].text).toBe(`c0rrect h0rse! and tok-4f9a and ${secrets.DATABASE_URL}`);
  void client.call(8, 'crash');
  expect(await client.closed).toEqual([1, null]);

  const result = await resultIn(client.cwd);
  expect(kindsOf(result)).toEqual([
    'bad-client-message',
    'crashed',
    'output-schema-mismatch',
    'pagination-loop',
    'stdout-noise',
    'stray-progress',
    'unstable-order',
  ]);
  expect(result.findings.find(({ kind }) => kind === 'crashed')?.location?.line).toBe(
    lineOf(PLAIN_FILE, 'no such row'),
  );
  expect(everythingIn(client.cwd)).not.toMatch(/tok-4f9a|hunter2|h0rse/);
  expect(traceIn(client.cwd).flatMap(({ redacted = [] }) => redacted)).toEqual([
    '/params/arguments/password',
    '/result/content/0/text',
  ]);

  const database = await openDatabase(join(client.cwd, 'home', 'workbench.db'));
  const store = new TapStore(database);
  const texts = () => store.trafficAfter(result.run_id, 0).lines.map(({ text }) => text);
  expect(texts()).toEqual(traceIn(client.cwd).map(({ body }) => body));
  store.deleteOldRuns();
  expect((await latestRun(client.cwd)).id).toBe(result.run_id);
  store.deleteOldRuns(Date.now() + 15 * 24 * 3_600_000);
  expect(texts()).toEqual([]);
  database.close();
});
