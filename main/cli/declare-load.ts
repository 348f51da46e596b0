import type { Command } from 'commander';

export function declareLoadCommands(_program: Command, _signal: AbortSignal): void {}
