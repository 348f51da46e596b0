import type { checkChannels } from '../../../../shared/api/check.ts';
import { refuseRedacted, withSecrets } from '../secrets.ts';
import { type Handlers, type Host, relayRun } from './handlers.ts';

export function checkHandlers({ workbench }: Host): Handlers<typeof checkChannels> {
  return {
    async 'check.run'({ request }, call) {
      refuseRedacted(request);
      return workbench.check({ ...request, target: withSecrets(request.target) }, relayRun(call));
    },
  };
}
