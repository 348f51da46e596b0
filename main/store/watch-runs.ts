import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import type { RunChanges, RunSummary, StoredRun } from '../../shared/runs.ts';
import type { RunStore } from './run-store.ts';

// SQLite tells no process of another's writes, so both of these look again a few times a second.
const LOOK_EVERY_MS = 250;
const PAGE_SIZE = 2_000;

/** Every run, newest first and in pages, and then each change until the signal aborts. */
export async function* watchRuns(store: RunStore, signal: AbortSignal): AsyncGenerator<RunChanges> {
  // A run whose process is killed ends without a write.
  const running = new Set<string>();
  const changes = (runs: RunSummary[], deleted: string[] = []): RunChanges => {
    for (const id of deleted) running.delete(id);
    for (const { id, status } of runs) running[status === 'running' ? 'add' : 'delete'](id);
    return { runs, deleted };
  };

  let revision = store.revision();
  let page: RunSummary[] = [];
  do {
    page = store.list({ limit: PAGE_SIZE, before: page.at(-1)?.id });
    yield changes(page);
    await nextTurn();
  } while (page.length === PAGE_SIZE);

  while (await pause(signal)) {
    const latest = store.revision();
    const ids = new Set(latest === revision ? [] : store.changedSince(revision));
    revision = latest;
    for (const id of running) if (store.summary(id)?.status !== 'running') ids.add(id);
    if (ids.size === 0) continue;
    const runs = [...ids].flatMap((id) => store.summary(id) ?? []);
    for (const { id } of runs) ids.delete(id);
    yield changes(runs, [...ids]);
  }
}

/** A run, and while it goes on the same again with only its new frames. */
export async function* followRun(
  store: RunStore,
  id: string,
  signal: AbortSignal,
): AsyncGenerator<StoredRun> {
  let cursor: number | undefined;
  do {
    // In this order, a run that has ended has all its frames.
    const run = store.getWithoutFrames(id);
    const { frames, cursor: next } = store.framesAfter(run.id, cursor);
    if (cursor === undefined || frames.length > 0 || run.status !== 'running') yield { ...run, frames };
    if (run.status !== 'running') return;
    cursor = next;
  } while (await pause(signal));
}

/** False once the signal has aborted. */
function pause(signal: AbortSignal): Promise<boolean> {
  return sleep(LOOK_EVERY_MS, true, { signal }).catch(() => false);
}
