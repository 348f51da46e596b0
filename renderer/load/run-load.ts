import { toErrorReport } from '../../shared/errors.ts';
import { statusOf } from '../../shared/runs.ts';
import type { Frame } from '../../shared/timeline.ts';
import { type Adopted, call } from '../api/client.ts';
import type { MeasuredRun } from '../run/measures.tsx';
import { startedRun, withFrames } from '../run/run-state.ts';
import { commitTarget } from '../servers/servers.ts';
import type { Server } from '../servers/store.ts';
import { notify } from '../shell/store.ts';
import { tabOf, textOf, updateTab } from './store.ts';

export function runLoad(server: Server): Promise<void> {
  const input = { serverId: server.id, text: textOf(server), target: commitTarget(server.id) };
  return followLoad(server.id, (options) => call('load.run', input, options));
}

export async function followLoad(serverId: string, follow: Adopted<'load.run'>['follow']): Promise<void> {
  if (tabOf(serverId).stopper) return;
  const stopper = new AbortController();
  updateTab(serverId, { stopper, refusal: undefined });
  let run: MeasuredRun | undefined;
  const waiting: Frame[] = [];

  const show = (change: Partial<MeasuredRun> = {}): void => {
    if (!run || tabOf(serverId).stopper !== stopper) return;
    const frames = waiting.splice(0);
    const points = frames.flatMap(({ point }) => point ?? []);
    const series = points.length > 0 ? [...(run.series ?? []), ...points] : run.series;
    run = { ...withFrames(run, frames), series, ...change };
    updateTab(serverId, { run });
  };

  try {
    const result = await follow({
      signal: stopper.signal,
      onEvent(event) {
        if ('request' in event) run = startedRun(event.request);
        else if ('runId' in event) show({ id: event.runId });
        else if ('unsaved' in event) notify(event.unsaved);
        // After a reload thousands arrive at once, and are shown once.
        else if (waiting.push(event.frame) === 1) requestAnimationFrame(() => show());
      },
    });
    show({ result, status: statusOf(result) });
  } catch (error) {
    const failure = toErrorReport(error);
    if (run) show({ failure, status: 'error' });
    else updateTab(serverId, { refusal: failure });
  }
  updateTab(serverId, { stopper: undefined });
}
