import { toErrorReport } from '../../shared/errors.ts';
import { type Adopted, adoptCalls, call, connect } from '../api/client.ts';
import { loadServers } from '../servers/servers.ts';
import { useServers } from '../servers/store.ts';
import { applyTheme } from '../ui/theme.ts';
import { bindCommands } from './shortcuts.ts';
import { followHistory, notify, useShell } from './store.ts';

const RESUMERS = import.meta.glob<{ resume(call: Adopted): unknown }>('../*/resume.ts');

/** A call goes to the screen whose folder is the first part of its channel's name. */
async function resume(adopted: Adopted): Promise<void> {
  const screen = await RESUMERS[`../${adopted.channel.split('.')[0]}/resume.ts`]?.();
  await screen?.resume(adopted);
}

export async function start(): Promise<void> {
  const fail = (error: unknown): void => useShell.setState({ fatal: toErrorReport(error) });
  connect(fail);
  try {
    const [host] = await Promise.all([
      call('host.describe', {}),
      loadServers().catch(notify),
      call('theme.get', {}).then(applyTheme, notify),
    ]);
    const newest = useServers.getState().servers.at(-1);
    followHistory(newest ? { screen: 'server', serverId: newest.id, tab: 'check' } : { screen: 'welcome' });
    useShell.setState({ host });
    bindCommands();
    adoptCalls((adopted) => resume(adopted).catch(notify));
  } catch (error) {
    fail(error);
  }
}
