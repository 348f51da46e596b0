import type { Bytes } from '../wire/bytes.ts';
import { busyLoop } from './busy-loop.ts';
import { childHoldsStdin } from './child-holds-stdin.ts';
import { crashed } from './crashed.ts';
import { eventLoopBlocked } from './event-loop-blocked.ts';
import { eventUnterminated } from './event-unterminated.ts';
import { handlerStuck } from './handler-stuck.ts';
import { repliesInterleaved } from './replies-interleaved.ts';
import { replyIdMismatch } from './reply-id-mismatch.ts';
import { replyNotFlushed } from './reply-not-flushed.ts';
import type { State } from './state.ts';
import { waitingOnClient } from './waiting-on-client.ts';
import { wrongFraming } from './wrong-framing.ts';

// In each table the first state that the evidence shows is the one named. With none, it is an `unexplained-hang`.

/** The server did reply, and the bytes say why no client sees it. */
export const WIRE_STATES: readonly State<Bytes>[] = [
  wrongFraming,
  eventUnterminated,
  repliesInterleaved,
  replyNotFlushed,
  replyIdMismatch,
];

/** One cause that holds up every call, wherever each of them waits. */
export const SERVER_STATES: readonly State[] = [childHoldsStdin, waitingOnClient];

/** What holds up the calls at one place. */
export const PLACE_STATES: readonly State[] = [crashed, busyLoop, handlerStuck, eventLoopBlocked];
