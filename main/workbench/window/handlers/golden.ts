import type { goldenChannels } from '../../../../shared/api/golden.ts';
import type { Handlers, Host } from './handlers.ts';

export function goldenHandlers(_host: Host): Handlers<typeof goldenChannels> {
  return {};
}
