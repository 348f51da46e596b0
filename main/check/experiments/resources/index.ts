import type { Experiment } from '../experiment.ts';
import { cancelIgnored } from './cancel-ignored.ts';
import { handleLeak } from './handle-leak.ts';
import { memoryLeak } from './memory-leak.ts';
import { orphanProcess } from './orphan-process.ts';
import { sessionLeak } from './session-leak.ts';

/** The last two use up the server that they get. */
export const RESOURCE_EXPERIMENTS: readonly Experiment[] = [
  memoryLeak,
  handleLeak,
  cancelIgnored,
  sessionLeak,
  orphanProcess,
];
