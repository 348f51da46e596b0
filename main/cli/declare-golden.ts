import type { Command } from 'commander';

export function declareGoldenCommands(_program: Command, _signal: AbortSignal): void {}
