import type { Tool } from '../../../shared/jobs.ts';
import type { Session } from '../../client/session.ts';
import type { StuckCall } from '../../diagnose/group-calls.ts';
import { Liveness } from '../../diagnose/liveness.ts';
import type { Timeline } from '../../diagnose/timeline.ts';
import type { Ready, WatchedServer } from '../../diagnose/watched-server.ts';

/** One session with the server under test. */
export class Link {
  readonly server: WatchedServer;
  readonly session: Session;
  readonly tools: readonly Tool[];
  readonly liveness: Liveness;
  /** The calls that never returned, for the diagnosis. */
  readonly stuck: StuckCall[] = [];
  readonly #openedAt = performance.now();
  lastReplyAt = this.#openedAt;
  /** Replies to calls that had been given up. */
  lateReplies = 0;
  lastLateReplyAt = Number.NEGATIVE_INFINITY;
  #unanswered = { since: 0, count: 0 };

  constructor(server: WatchedServer, { session, tools }: Ready, timeline: Timeline) {
    this.server = server;
    this.session = session;
    this.tools = tools;
    this.liveness = new Liveness(session, timeline);
  }

  /** Counts one more call that got no answer, and gives how many have since the last reply. */
  countUnanswered(): number {
    if (this.#unanswered.since !== this.lastReplyAt) this.#unanswered = { since: this.lastReplyAt, count: 0 };
    return ++this.#unanswered.count;
  }

  onLateReply(requestId: number, now: number): void {
    this.lateReplies += 1;
    this.lastLateReplyAt = this.lastReplyAt = now;
    const index = this.stuck.findIndex((call) => call.requestId === requestId);
    if (index >= 0) this.stuck.splice(index, 1);
  }

  get hasReplied(): boolean {
    return this.lastReplyAt > this.#openedAt;
  }
}
