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

  constructor(server: WatchedServer, { session, tools }: Ready, timeline: Timeline) {
    this.server = server;
    this.session = session;
    this.tools = tools;
    this.liveness = new Liveness(session, timeline);
  }

  get hasReplied(): boolean {
    return this.lastReplyAt > this.#openedAt;
  }
}
