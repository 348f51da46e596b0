import type { Command } from 'commander';

export function declareCompareCommands(_program: Command, _signal: AbortSignal): void {}
