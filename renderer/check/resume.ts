import type { Adopted } from '../api/client.ts';
import type { CheckRun } from '../run/run-state.ts';
import { followRun } from './runs.ts';
import { withRequest } from './settings.ts';
import { editSettings, tabOf } from './store.ts';
import { watch } from './watch.ts';

export function resume(call: Adopted): void {
  if (call.channel === 'check.watch') {
    // It would repeat edits that have been checked, so a new one takes its place.
    const old = new AbortController();
    call.follow({ signal: old.signal }).catch(() => {});
    old.abort();
    void watch(call.input);
  } else if (call.channel === 'check.run' || call.channel === 'check.probe') {
    const { serverId } = call.input;
    // A page sends its requests with every default filled in.
    const request = call.input.request as CheckRun['request'];
    editSettings(serverId, withRequest(tabOf(serverId).settings, request));
    void followRun(serverId, request, call.follow);
  }
}
