import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Connection } from '../client/connection.ts';
import { isRunning, writeCount } from '../client/process/proc-files.ts';

/** A reply that follows so soon on another is part of a stream, and was not waiting in a buffer. */
const QUIET_MS = 200;
const SETTLE_MS = 250;

/**
 * A liveness request hides a missing flush, because its reply pushes out those before it. That shows when they all come
 * in one read from a server that was waiting for input. A call that ended just then looks the same, so that takes
 * proof: one write for all of them, or calls that had long been `givenUp`.
 *
 * Call it before the request is sent, and what it returns as soon as that is answered.
 */
export async function watchForPush(
  connection: Connection,
  givenUp: boolean,
): Promise<(() => void) | undefined> {
  const { evidence, transport } = connection;
  const { server } = transport;
  const isQuiet = (): boolean => performance.now() - evidence.lastReplyAt >= QUIET_MS;
  if (!server || !isQuiet() || !server.sharedStdin.mayBeRead()) return undefined;
  const countWrites = (): number => server.tree.members.reduce((sum, pid) => sum + writeCount(pid), 0);
  const writesBefore = countWrites();
  // What was written before that count is read in this turn.
  await nextTurn();
  if (!isQuiet()) return undefined;
  const waiting = connection.pendingIds();
  const readsBefore = server.stderrReads;
  const quietSince = evidence.lastReplyAt;
  return () => {
    const inOneRead = evidence.earlierReplyAt === quietSince;
    if (!inOneRead || waiting.every((id) => connection.isPending(id) || connection.isForgotten(id))) return;
    const toStdout = (): number => countWrites() - writesBefore - (server.stderrReads - readsBefore);
    if (givenUp) evidence.pushedOut = 'once-given-up';
    else if (server.sharedStdin.visible && isOneWrite(toStdout, server.tree.members))
      evidence.pushedOut = 'while-in-flight';
  };
}

/**
 * A write is counted when it returns, which may be after we have read it. This waits for that without yielding, since
 * the next request would add writes of its own.
 */
function isOneWrite(countWrites: () => number, pids: readonly number[]): boolean {
  const deadline = performance.now() + SETTLE_MS;
  while (countWrites() <= 1 && performance.now() < deadline) {
    if (!pids.some(isRunning)) return countWrites() === 1;
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
  }
  return false;
}
