import type { InputOf } from '../../shared/api/index.ts';
import { call } from '../api/client.ts';
import { targetOf } from '../servers/servers.ts';
import { findServer, type Server } from '../servers/store.ts';
import { notify } from '../shell/store.ts';
import { run } from './runs.ts';
import { tabOf, updateTab, type Watch } from './store.ts';

type Watched = InputOf<'check.watch'>;

/** Nothing for a server that is only a URL, whose files are not known. */
export function watchedOf(server: Server): Watched | undefined {
  const { command, cwd } = targetOf(server) ?? {};
  return command && cwd ? { serverId: server.id, command, cwd } : undefined;
}

/** It leaves alone a watch that is already on for the same command and folder. */
export function startWatch(id: string): void {
  const server = findServer(id);
  const watched = server && watchedOf(server);
  if (watched && tabOf(id).watch?.subject === JSON.stringify(watched)) return;
  stopWatch(id);
  if (watched) void watch(watched);
}

export function stopWatch(id: string): void {
  tabOf(id).watch?.abort.abort();
  updateTab(id, { watch: undefined });
}

export async function watch(watched: Watched): Promise<void> {
  const id = watched.serverId;
  const abort = new AbortController();
  const update = (change: Partial<Watch>): void =>
    updateTab(id, { watch: { ...(tabOf(id).watch as Watch), ...change } });
  updateTab(id, { watch: { abort, subject: JSON.stringify(watched) } });
  await call('check.watch', watched, {
    signal: abort.signal,
    onEvent(event) {
      if (abort.signal.aborted) return;
      if ('watching' in event) return update({ scope: event.watching });
      update({ changed: event.changed, due: Boolean(tabOf(id).runner) });
      void run(id);
    },
  }).catch(notify);
  if (!abort.signal.aborted) stopWatch(id);
}
