import type { Adopted } from '../api/client.ts';
import { notify } from '../shell/store.ts';
import { openGolden } from './cases.ts';
import { followRun } from './run.ts';
import { updateGolden } from './store.ts';

export async function resume(call: Adopted): Promise<void> {
  if (call.channel !== 'golden.run') return;
  const { serverId, source } = call.input;
  await openGolden(serverId).catch(notify);
  updateGolden(serverId, { snapshotId: typeof source === 'string' ? source : undefined });
  await followRun(call);
}
