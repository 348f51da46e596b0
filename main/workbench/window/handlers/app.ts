import type { appChannels } from '../../../../shared/api/app.ts';
import { SavedServers } from '../../../store/saved-servers.ts';
import { describeHost } from '../describe-host.ts';
import { withoutSecrets, withSecrets } from '../secrets.ts';
import type { Handlers, Host } from './handlers.ts';

export function appHandlers({ workbench, database, desktop }: Host): Handlers<typeof appChannels> {
  const servers = async (): Promise<SavedServers> => new SavedServers(await database());
  return {
    'host.describe': () => describeHost(desktop !== undefined),
    'servers.list': async () => (await servers()).list(),
    async 'servers.save'(server) {
      const saved = withoutSecrets(server);
      (await servers()).save(saved);
      return saved;
    },
    async 'servers.delete'({ id }) {
      (await servers()).delete(id);
    },
    'tools.list': async (target, { signal }) => workbench.listTools(withSecrets(target), signal),
  };
}
