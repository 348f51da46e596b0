import { afterCancel } from './after-cancel.ts';
import { afterError } from './after-error.ts';
import { afterNCalls } from './after-n-calls.ts';
import { DATA_EXPERIMENTS } from './data/index.ts';
import type { Experiment } from './experiment.ts';
import { firstCall } from './first-call.ts';
import { largeRequest } from './large-request.ts';
import { overlap } from './overlap.ts';
import { RESOURCE_EXPERIMENTS } from './resources/index.ts';
import { unansweredRequest } from './unanswered-request.ts';

/** In the order that they start. Those with reruns go from the smallest trigger to the largest. */
export const EXPERIMENTS: readonly Experiment[] = [
  firstCall,
  afterNCalls,
  overlap,
  afterError,
  afterCancel,
  largeRequest,
  ...DATA_EXPERIMENTS,
  unansweredRequest,
  ...RESOURCE_EXPERIMENTS,
];
