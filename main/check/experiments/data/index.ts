import type { Experiment } from '../experiment.ts';

export const DATA_EXPERIMENTS: readonly Experiment[] = [];
