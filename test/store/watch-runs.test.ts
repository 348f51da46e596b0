import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { emptyResult } from '../../main/load/verdict/empty-result.ts';
import { openDatabase } from '../../main/store/database.ts';
import { RunStore } from '../../main/store/run-store.ts';
import { followRun, watchRuns } from '../../main/store/watch-runs.ts';
import { scratchFolder } from '../support/files.ts';
import { frameAt, newRun } from './runs.ts';

/** Two connections to one store, as the window and a terminal have. */
async function twoSides() {
  const path = join(scratchFolder(), 'workbench.db');
  const [watcher, database] = [await openDatabase(path), await openDatabase(path)];
  const abort = new AbortController();
  onTestFinished(() => {
    abort.abort();
    watcher.close();
    database.close();
  });
  return { reader: new RunStore(watcher), writer: new RunStore(database), database, abort };
}

const passed = (id: string) => ({
  ...emptyResult({ id, startedAt: '2027-01-01T00:00:00Z' }, 1),
  passed: true,
  summary: 'Fine.',
  coverage: { called: ['add', 'echo'], not_called: ['erase'] },
});

test('a watcher gets every run once, and then only what begins, ends, dies or is deleted', async () => {
  const { reader, writer, database, abort } = await twoSides();
  const old = Array.from({ length: 2_500 }, (_, index) => `A${String(index).padStart(4, '0')}`);
  database.transaction(() => {
    for (const id of old) writer.begin(newRun(id));
    database.exec("UPDATE runs SET status = 'passed'");
  })();
  const watch = watchRuns(reader, abort.signal);
  const next = async () => (await watch.next()).value;

  const first = await next();
  writer.begin(newRun('B', { scenario: { tool: 'add' } }));
  writer.begin(newRun('C'));
  expect([...first.runs, ...(await next()).runs].map(({ id }) => id)).toEqual(old.toReversed());
  expect(await next()).toMatchObject({ runs: [{ id: 'B', status: 'running', tool: 'add' }, { id: 'C' }] });

  writer.addFrame('C', frameAt(1));
  writer.finish(passed('B'));
  writer.delete('A0007');
  expect(await next()).toMatchObject({
    runs: [{ id: 'B', status: 'passed', tool: 'add and echo', summary: 'Fine.' }],
    deleted: ['A0007'],
  });

  database.exec("UPDATE runs SET updated_at = 0 WHERE id = 'C'");
  expect(await next()).toMatchObject({ runs: [{ id: 'C', status: 'interrupted' }], deleted: [] });

  const last = watch.next();
  abort.abort();
  expect((await last).done).toBe(true);
});

test('a follower gets each frame once, and ends with the run', async () => {
  const { reader, writer, abort } = await twoSides();
  writer.begin(newRun('A'));
  writer.begin(newRun('B'));
  writer.addFrame('A', frameAt(1));
  const follow = followRun(reader, 'A', abort.signal);
  expect((await follow.next()).value).toMatchObject({ status: 'running', frames: [frameAt(1)] });

  writer.addFrame('B', frameAt(2));
  writer.addFrame('A', frameAt(3));
  expect((await follow.next()).value.frames).toEqual([frameAt(3)]);

  writer.finish(passed('A'));
  expect((await follow.next()).value).toMatchObject({ frames: [], result: { summary: 'Fine.' } });
  expect((await follow.next()).done).toBe(true);
});
