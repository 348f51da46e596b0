import { toErrorReport } from '../../shared/errors.ts';
import { call, connect } from '../api/client.ts';
import { loadServers } from '../check/servers.ts';
import { notify, useShell } from './store.ts';

export async function start(): Promise<void> {
  const fail = (error: unknown): void => useShell.setState({ fatal: toErrorReport(error) });
  connect(fail);
  try {
    const [host] = await Promise.all([call('host.describe', {}), loadServers().catch(notify)]);
    useShell.setState({ host });
  } catch (error) {
    fail(error);
  }
}
