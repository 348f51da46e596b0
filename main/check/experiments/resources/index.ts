import type { Experiment } from '../experiment.ts';

export const RESOURCE_EXPERIMENTS: readonly Experiment[] = [];
