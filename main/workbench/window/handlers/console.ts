import type { consoleChannels } from '../../../../shared/api/console.ts';
import type { Handlers, Host } from './handlers.ts';

export function consoleHandlers(_host: Host): Handlers<typeof consoleChannels> {
  return {};
}
