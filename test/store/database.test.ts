import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openDatabase } from '../../main/store/database.ts';
import { MIGRATIONS } from '../../main/store/migrations/index.ts';
import { RunStore } from '../../main/store/run-store.ts';
import lock from '../../package-lock.json' with { type: 'json' };
import { scratchFolder } from '../support/files.ts';
import { frameAt, newRun } from './runs.ts';

const FRAME = frameAt(1);

async function storeWith(change) {
  const path = join(scratchFolder(), 'workbench.db');
  const database = await openDatabase(path);
  change(database, new RunStore(database));
  database.close();
  return path;
}

test('a store from an earlier migration is brought up to date with its runs whole', async () => {
  const path = await storeWith((database) => {
    const tables = database.prepare("SELECT name FROM sqlite_schema WHERE sql LIKE 'CREATE TABLE%STRICT'");
    for (const table of tables.pluck().all()) database.exec(`DROP TABLE ${table}`);
    database.exec(`
      ${MIGRATIONS[0]}
      INSERT INTO runs VALUES ('A', '2027', 'passed', 's', 'x', NULL, NULL, 1, 0, '{"tool":"echo"}', NULL);
      INSERT INTO frames VALUES (1, 'A', '${JSON.stringify(FRAME)}');
      PRAGMA user_version = 1`);
  });
  const database = await openDatabase(path);
  expect(database.pragma('user_version', { simple: true })).toBe(MIGRATIONS.length);
  expect(database.pragma('journal_mode', { simple: true })).toBe('wal');
  expect(new RunStore(database).get('A')).toMatchObject({ tool: 'echo', frames: [FRAME] });
  database.close();
});

test('a store from a newer version is refused', async () => {
  const path = await storeWith((database) => database.pragma('user_version = 999'));
  await expect(openDatabase(path)).rejects.toMatchObject({
    code: 'store-unavailable',
    message: expect.stringContaining('newer'),
  });
});

test('runs page from newest to oldest, and a deleted run takes its frames along', async () => {
  await storeWith((database, runs) => {
    for (const id of ['A', 'B', 'C']) runs.begin(newRun(id));
    expect(runs.list({ limit: 2 }).map(({ id }) => id)).toEqual(['C', 'B']);
    expect(runs.list({ limit: 2, before: 'B' }).map(({ id }) => id)).toEqual(['A']);
    runs.addFrame('B', FRAME);
    runs.delete('B');
    runs.addFrame('B', FRAME);
    expect(database.prepare('SELECT count(*) FROM frames').pluck().get()).toBe(0);
  });
});

test('a run that has long saved nothing is interrupted, even if its pid is in use', async () => {
  await storeWith((database, runs) => {
    runs.begin(newRun('A'));
    expect(runs.get('A').status).toBe('running');
    database.exec('UPDATE runs SET updated_at = 0');
    expect(runs.get('A').status).toBe('interrupted');
  });
});

// npm leaves this out whenever it rewrites the lock file, and `npm ci` then needs a compiler for no purpose.
test('the lock file tells npm that better-sqlite3 13 has nothing to build', () => {
  expect(lock.packages['node_modules/better-sqlite3'].gypfile).toBe(false);
});
