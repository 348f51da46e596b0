import { toErrorReport } from '../../shared/errors.ts';
import { type Adopted, adoptCalls, call, connect } from '../api/client.ts';
import { loadServers } from '../servers/servers.ts';
import { notify, useShell } from './store.ts';

/** By the first part of a channel's name. */
const RESUMERS: Record<string, () => Promise<{ resume(call: Adopted): unknown }>> = {
  check: () => import('../check/resume.ts'),
  console: () => import('../console/resume.ts'),
  load: () => import('../load/resume.ts'),
  golden: () => import('../golden/resume.ts'),
  simulator: () => import('../simulator/resume.ts'),
};

export async function start(): Promise<void> {
  const fail = (error: unknown): void => useShell.setState({ fatal: toErrorReport(error) });
  connect(fail);
  try {
    const [host] = await Promise.all([call('host.describe', {}), loadServers().catch(notify)]);
    useShell.setState({ host });
    adoptCalls(async (adopted) =>
      (await RESUMERS[adopted.channel.split('.')[0] as string]?.())?.resume(adopted),
    );
  } catch (error) {
    fail(error);
  }
}
