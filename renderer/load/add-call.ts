import type { ToolCall } from '../../shared/check.ts';

/** Opens the Load tab on a scenario that makes this call. */
export function loadTestCall(_serverId: string, _call: ToolCall): void {}
