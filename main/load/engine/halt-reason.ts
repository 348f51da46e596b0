import type { Call } from './call.ts';

/** Why a load should end after a call that got no answer, if it should. One lost call is no reason. */
export function haltReason({ link, endedAt, failure }: Call, hangThresholdMs: number): string | undefined {
  const { connection, process } = link.server;
  if (process?.child.exit) return 'the server had died';
  if (connection.closedBy) return 'the connection had ended';
  if ((failure?.cause as NodeJS.ErrnoException | undefined)?.code === 'ECONNREFUSED') {
    return 'the server no longer accepted connections';
  }
  const silent = link.countUnanswered() > 1 && endedAt - link.lastReplyAt > hangThresholdMs;
  return silent ? 'no call was being answered any more' : undefined;
}
