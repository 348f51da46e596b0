import type { simulatorChannels } from '../../../../shared/api/simulator.ts';
import type { Handlers, Host } from './handlers.ts';

export function simulatorHandlers(_host: Host): Handlers<typeof simulatorChannels> {
  return {};
}
