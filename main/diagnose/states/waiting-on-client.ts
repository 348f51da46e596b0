import type { ServerRequest } from '../../client/wire-evidence.ts';
import { type Scene, type State, stuck, where } from './state.ts';

/** An answer from the client cannot end these. */
const OTHER_WAITS = new Set<unknown>(['child-process', 'lock', 'semaphore']);

export const waitingOnClient: State = {
  kind: 'waiting-on-client',
  explain(scene) {
    const { group, stall } = scene;
    if ((stall.busy && !group.proven) || group.stack?.activity === 'spinning') return undefined;
    const waits = `${stuck(group)}${where(group.stack)} while the server waits for the client to answer`;
    const [withheld] = stall.questions.unanswered;
    if (withheld) {
      return {
        summary: `${waits} ${withheld.method}.`,
        hint: 'A client may take minutes to answer, or never do. Give the request a timeout, and hold no lock or queue that other calls need while it is out.',
        observations: [`The server sent ${withheld.method}, which was left unanswered on purpose.`],
      };
    }
    const unread = unreadAnswer(scene);
    return (
      unread && {
        summary: `${waits} ${unread.method}. The answer was sent, but the server does not read it.`,
        hint: 'The server handles one message at a time, so the answer queues behind the handler that waits for it. Run handlers as tasks of their own, and keep reading meanwhile.',
        observations: [
          `The server sent ${unread.method}, was answered at once, and has replied to nothing since.`,
        ],
      }
    );
  },
};

function unreadAnswer({ group: { stack, calls }, stall }: Scene): ServerRequest | undefined {
  const { last } = stall.questions;
  const firstStuck = calls[0]?.requestId ?? stall.bytes.pending[0] ?? 0;
  if (!last || stall.answering || last.afterId < firstStuck) return undefined;
  const kind = stack?.waits_for?.kind;
  // It may have read the answer and then blocked on something else. Node never waits for a message by blocking.
  const blockedOtherwise =
    stack?.activity === 'blocked' && (stack.runtime === 'node' || kind === 'sleep' || kind === 'io');
  return blockedOtherwise || OTHER_WAITS.has(kind) ? undefined : last;
}
