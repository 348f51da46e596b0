import type { ToolCall } from '../../shared/check.ts';
import { navigate } from '../shell/store.ts';
import { startConfig } from './config-file.ts';
import { starterConfig } from './starter.ts';

/** Opens the Load tab on a scenario that makes this call. It asks before it replaces edits. */
export function loadTestCall(serverId: string, call: ToolCall): void {
  navigate({ screen: 'server', serverId, tab: 'load' });
  void startConfig(serverId, starterConfig(call));
}
