import type { Adopted } from '../api/client.ts';
import { navigate } from '../shell/store.ts';
import { recallFile } from './config-file.ts';
import { followLoad } from './run-load.ts';
import { tabOf, updateTab } from './store.ts';

export async function resume(call: Adopted): Promise<void> {
  if (call.channel !== 'load.run') return;
  const { serverId, text } = call.input;
  void followLoad(serverId, call.follow);
  await recallFile(serverId);
  if (tabOf(serverId).text === undefined) updateTab(serverId, { text });
  navigate({ screen: 'server', serverId, tab: 'load' });
}
