import type { Command } from 'commander';

export function declareContractCommands(_program: Command, _signal: AbortSignal): void {}
