import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Connection } from '../client/connection.ts';

/** A reply that follows so soon on another is part of a stream, and was not waiting in a buffer. */
const QUIET_MS = 200;

/**
 * A liveness request hides a missing flush, because its reply pushes out those before it. That shows when they all come
 * in one read from a server that was waiting for input. A call that ended just then looks the same, so that takes
 * proof: fewer writes than replies, or calls that had long been `givenUp`.
 *
 * Call it before the request is sent, and what it returns as soon as that is answered.
 */
export async function watchForPush(
  connection: Connection,
  givenUp: boolean,
): Promise<(() => void) | undefined> {
  const { evidence, transport } = connection;
  const { stdin } = transport;
  const isQuiet = (): boolean => performance.now() - evidence.lastReplyAt >= QUIET_MS;
  if (!stdin || !isQuiet()) return undefined;
  const writesBefore = stdin.writesWhileReading();
  // What was written before that count is read in this turn.
  await nextTurn();
  const waiting = connection.pendingIds();
  if (waiting.length === 0 || !isQuiet() || (stdin.visible && writesBefore === undefined)) return undefined;
  const quietSince = evidence.lastReplyAt;
  return () => {
    const pushed = waiting.filter((id) => !connection.isPending(id)).length;
    if (pushed === 0 || evidence.earlierReplyAt !== quietSince) return;
    const writes = (stdin.writes() ?? Number.NaN) - (writesBefore ?? Number.NaN);
    if (givenUp || (writes > 0 && writes <= pushed))
      evidence.pushedOut = givenUp ? 'once-given-up' : 'while-in-flight';
  };
}
