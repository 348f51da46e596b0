import type { PagingLoop } from './paging.ts';

const MAX_SAMPLES = 5;
const MAX_LATEST = 32;

export interface Sighting {
  text: string;
  /** The id of the last request sent before it came. It cannot be about a later one. */
  afterId: number;
}

/** Counts every occurrence and keeps the first few and the last few, unredacted and in memory only. */
export class Tally {
  count = 0;
  readonly samples: string[] = [];
  readonly latest: Sighting[] = [];

  add(text: string, afterId: number): void {
    this.count += 1;
    if (this.samples.length < MAX_SAMPLES) this.samples.push(text);
    if (this.latest.push({ text, afterId }) > MAX_LATEST) this.latest.shift();
  }
}

export interface ServerRequest {
  id: unknown;
  method: string;
  /** By `performance.now()`. */
  at: number;
  afterId: number;
  answered: boolean;
}

/** What the server has asked of us. */
class ServerRequests {
  count = 0;
  readonly latest: ServerRequest[] = [];
  /** Those whose answer was withheld, and which the server has not given up. */
  readonly waiting = new Map<unknown, ServerRequest>();

  get unanswered(): number {
    return this.waiting.size;
  }

  add(request: ServerRequest): void {
    this.count += 1;
    if (this.latest.push(request) > MAX_LATEST) this.latest.shift();
    if (!request.answered) this.waiting.set(request.id, request);
  }
}

export interface Redirect {
  status: number;
  from: URL;
  to: URL;
  followed: boolean;
}

/** What a stock client would drop, or put up with, without a word. */
export class WireEvidence {
  /** Lines or events that are not JSON-RPC. */
  readonly noise = new Tally();
  /** Replies whose id belongs to no request in flight. */
  readonly unknownIds = new Tally();
  /** Replies that are known to answer a notification. */
  readonly notificationReplies = new Tally();
  /** Progress for a request that has had its reply. */
  readonly lateProgress = new Tally();
  /** Progress for a token that was never sent. */
  readonly unknownProgress = new Tally();
  readonly serverRequests = new ServerRequests();
  /** By the method of the list. */
  readonly pagingLoops = new Map<string, PagingLoop>();
  /** Where a POST was last sent on to. */
  redirect: Redirect | undefined;
  /** When a request last got its reply, by `performance.now()`. */
  lastReplyAt = 0;
}
