import { call } from '../api/client.ts';
import { fromStoredRun, isCheckOrProbe } from '../run/run-state.ts';
import { type Server, useServers } from '../servers/store.ts';
import { DEFAULT_SETTINGS, withRequest } from './settings.ts';
import { showRun, tabOf, updateTab } from './store.ts';

/** Shows each server's last run as it comes into the rail. It starts none. */
export function restoreLastRuns(): void {
  const idsOf = (servers: Server[]): Set<string> => new Set(servers.map(({ id }) => id));
  for (const id of idsOf(useServers.getState().servers)) void restore(id);
  useServers.subscribe((state, earlier) => {
    const [now, before] = [idsOf(state.servers), idsOf(earlier.servers)];
    for (const id of now) if (!before.has(id)) void restore(id);
  });
}

async function restore(id: string): Promise<void> {
  // The run may have been deleted since, and a broken store is reported where the servers are read.
  const last = await call('check.last', { serverId: id }).catch(() => undefined);
  if (!last) return;
  if (tabOf(id).settings === DEFAULT_SETTINGS)
    updateTab(id, { settings: last.requests.reduce(withRequest, DEFAULT_SETTINGS) });
  const stored = await call('runs.get', { id: last.runId }).catch(() => undefined);
  const run = stored && fromStoredRun(stored);
  // One that is still going is taken over after a reload, or else belongs to another page.
  if (run && isCheckOrProbe(run) && run.status !== 'running' && !tabOf(id).run) showRun(id, run);
}
