import { afterCancel } from './after-cancel.ts';
import { afterError } from './after-error.ts';
import { afterNCalls } from './after-n-calls.ts';
import { expiredSession } from './data/expired-session.ts';
import { lostUpdate } from './data/lost-update.ts';
import { nonAscii } from './data/non-ascii.ts';
import { nondeterministic } from './data/nondeterministic.ts';
import { outputSchema } from './data/output-schema.ts';
import { paginationLoop } from './data/pagination-loop.ts';
import { repliesCrossed } from './data/replies-crossed.ts';
import { replyToNotification } from './data/reply-to-notification.ts';
import { strayProgress } from './data/stray-progress.ts';
import { unstableOrder } from './data/unstable-order.ts';
import type { Experiment } from './experiment.ts';
import { firstCall } from './first-call.ts';
import { largeRequest } from './large-request.ts';
import { overlap } from './overlap.ts';
import { cancelIgnored } from './resources/cancel-ignored.ts';
import { handleLeak } from './resources/handle-leak.ts';
import { memoryLeak } from './resources/memory-leak.ts';
import { orphanProcess } from './resources/orphan-process.ts';
import { sessionLeak } from './resources/session-leak.ts';
import { unansweredRequest } from './unanswered-request.ts';

/**
 * In the order that they start. Those with reruns go from the smallest trigger to the largest, and those that use up
 * their server come late.
 */
export const EXPERIMENTS: readonly Experiment[] = [
  firstCall,
  afterNCalls,
  overlap,
  afterError,
  afterCancel,
  largeRequest,
  nonAscii,
  nondeterministic,
  repliesCrossed,
  outputSchema,
  unstableOrder,
  paginationLoop,
  replyToNotification,
  strayProgress,
  expiredSession,
  unansweredRequest,
  memoryLeak,
  handleLeak,
  cancelIgnored,
  sessionLeak,
  orphanProcess,
  lostUpdate,
];
