import type { FindingKind } from '../../shared/findings.ts';
import type { CallGroup } from './group-calls.ts';
import type { Stall } from './stall.ts';

export type HangState = Extract<
  FindingKind,
  'handler-stuck' | 'event-loop-blocked' | 'busy-loop' | 'crashed' | 'unexplained-hang'
>;

export function hangState({ stack, proven }: CallGroup, stall: Stall): HangState {
  if (stall.exit || stack?.activity === 'crashed') return 'crashed';
  if (stack?.activity === 'spinning') return 'busy-loop';
  // The tree's CPU may be a child's or another thread's, so a stack that is known to wait outranks it.
  if (stall.busy && !(stack && (proven || stack.waits_for?.kind === 'child-process'))) return 'busy-loop';
  if (!stack && stall.lostReplies.length > 0) return 'unexplained-hang';
  if (stall.answering) return 'handler-stuck';
  if (stall.answering === undefined) {
    if (!stack) return 'unexplained-hang';
    return stack.activity === 'awaiting' ? 'handler-stuck' : 'event-loop-blocked';
  }
  // From afar, a blocked loop, a spinning one and a dead network look the same.
  return stall.watched ? 'event-loop-blocked' : 'unexplained-hang';
}
