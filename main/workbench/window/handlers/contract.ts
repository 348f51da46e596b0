import type { contractChannels } from '../../../../shared/api/contract.ts';
import type { Handlers, Host } from './handlers.ts';

export function contractHandlers(_host: Host): Handlers<typeof contractChannels> {
  return {};
}
