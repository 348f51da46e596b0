import type { loadChannels } from '../../../../shared/api/load.ts';
import type { Handlers, Host } from './handlers.ts';

export function loadHandlers(_host: Host): Handlers<typeof loadChannels> {
  return {};
}
