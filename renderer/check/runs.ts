import type { RunEvent } from '../../shared/api/runs.ts';
import type { RunResult } from '../../shared/run-result.ts';
import { call } from '../api/client.ts';
import { runFollower } from '../run/follow-run.ts';
import { type CheckRun, startedRun } from '../run/run-state.ts';
import { commitTarget } from '../servers/servers.ts';
import { findServer, useServers } from '../servers/store.ts';
import { markUnsaved } from '../shell/unsaved.ts';
import { readSettings } from './settings.ts';
import { showRun, tabOf, updateTab } from './store.ts';

export const TYPED_ARGUMENTS = 'the arguments on the Check tab';

type Follow = (options: { signal: AbortSignal; onEvent(event: RunEvent): void }) => Promise<RunResult>;

/** Runs what the forms describe. While a field is wrong nothing starts, and the form says why. */
export async function run(serverId: string): Promise<void> {
  await endListing(serverId);
  const { settings, runner } = tabOf(serverId);
  const { calls } = readSettings(settings);
  const target = calls && !runner && commitTarget(serverId);
  if (!target) return;
  markUnsaved(serverId, TYPED_ARGUMENTS, false);
  const request = { ...calls, target };
  await followRun(serverId, request, (options) =>
    'tool' in request
      ? call('check.probe', { serverId, request }, options)
      : call('check.run', { serverId, request }, options),
  );
}

/** A server that holds a port or a lock cannot be started twice. */
async function endListing(id: string): Promise<void> {
  const lister = findServer(id)?.lister;
  if (!lister) return;
  lister.abort();
  await new Promise<void>((resolve) => {
    const unsubscribe = useServers.subscribe(() => {
      if (findServer(id)?.lister === lister) return;
      unsubscribe();
      resolve();
    });
  });
}

/** The settings give way to the results. */
export function runFromForm(id: string): Promise<void> {
  updateTab(id, { showsSettings: false });
  return run(id);
}

export async function followRun(id: string, request: CheckRun['request'], follow: Follow): Promise<void> {
  const runner = new AbortController();
  updateTab(id, { runner });
  const { onEvent, finish, fail } = runFollower(startedRun(request), (run) => showRun(id, run));
  await follow({ signal: runner.signal, onEvent }).then(finish, fail);
  const { watch } = tabOf(id);
  updateTab(id, { runner: undefined, watch: watch && { ...watch, due: false } });
  if (watch?.due && !runner.signal.aborted) await run(id);
}
