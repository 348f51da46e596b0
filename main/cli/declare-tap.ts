import type { Command } from 'commander';

export function declareTap(_program: Command, _signal: AbortSignal): void {}
