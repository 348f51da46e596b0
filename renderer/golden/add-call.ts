import type { ToolCall } from '../../shared/check.ts';

/** Opens the Golden tab on a new case that expects this call. */
export function addGoldenCase(_serverId: string, _call: ToolCall): void {}
