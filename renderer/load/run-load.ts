import { toErrorReport } from '../../shared/errors.ts';
import { type Adopted, call } from '../api/client.ts';
import { type RunFollower, runFollower } from '../run/follow-run.ts';
import type { MeasuredRun } from '../run/measures.tsx';
import { startedRun } from '../run/run-state.ts';
import { commitTarget } from '../servers/servers.ts';
import type { Server } from '../servers/store.ts';
import { tabOf, textOf, updateTab } from './store.ts';

export function runLoad(server: Server): Promise<void> {
  const input = { serverId: server.id, text: textOf(server), target: commitTarget(server.id) };
  return followLoad(server.id, (options) => call('load.run', input, options));
}

export async function followLoad(serverId: string, follow: Adopted<'load.run'>['follow']): Promise<void> {
  if (tabOf(serverId).stopper) return;
  const stopper = new AbortController();
  updateTab(serverId, { stopper, refusal: undefined });
  // The host reads the config, and its first event says what it runs.
  let follower: RunFollower | undefined;
  const show = (run: MeasuredRun): void => {
    if (tabOf(serverId).stopper === stopper) updateTab(serverId, { run });
  };
  try {
    const result = await follow({
      signal: stopper.signal,
      onEvent(event) {
        if ('request' in event) follower = runFollower(startedRun(event.request), show);
        else follower?.onEvent(event);
      },
    });
    follower?.finish(result);
  } catch (error) {
    if (follower) follower.fail(error);
    else updateTab(serverId, { refusal: toErrorReport(error) });
  }
  updateTab(serverId, { stopper: undefined });
}
