import type { Experiment } from '../experiment.ts';
import { expiredSession } from './expired-session.ts';
import { lostUpdate } from './lost-update.ts';
import { nonAscii } from './non-ascii.ts';
import { nondeterministic } from './nondeterministic.ts';
import { outputSchema } from './output-schema.ts';
import { paginationLoop } from './pagination-loop.ts';
import { repliesCrossed } from './replies-crossed.ts';
import { replyToNotification } from './reply-to-notification.ts';
import { strayProgress } from './stray-progress.ts';
import { unstableOrder } from './unstable-order.ts';

export const DATA_EXPERIMENTS: readonly Experiment[] = [
  nonAscii,
  nondeterministic,
  repliesCrossed,
  outputSchema,
  unstableOrder,
  paginationLoop,
  replyToNotification,
  strayProgress,
  expiredSession,
  lostUpdate,
];
