import type { Command } from 'commander';

export function declareSimulate(_program: Command, _signal: AbortSignal): void {}
