import type { RunState } from '../run/run-state.ts';
import type { DemoTwin } from '../servers/store.ts';

/** Opens a server's Check tab and starts a check. */
export async function startCheck(_serverId: string): Promise<void> {}

export async function runDemo(_twin: DemoTwin): Promise<void> {}

/** Repeats a stored check or probe on its server's Check tab. */
export async function repeatRun(_run: RunState): Promise<void> {}

/** Takes a deleted run off the Check tab that showed it. */
export function forgetRun(_runId: string): void {}
