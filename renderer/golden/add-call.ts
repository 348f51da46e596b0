import type { ToolCall } from '../../shared/check.ts';
import { navigate, notify } from '../shell/store.ts';
import { addCase, openGolden } from './cases.ts';

/** Opens the Golden tab on a new case that expects this call. */
export function addGoldenCase(serverId: string, { name, args }: ToolCall): void {
  openGolden(serverId).then(() => {
    addCase(serverId, { expectTool: name, expectArgs: args });
    navigate({ screen: 'server', serverId, tab: 'golden' });
  }, notify);
}
