import type { Writable } from 'node:stream';

const MOST_PER_WRITE = 32;

/** An open way to a client, on either transport. */
export interface Stream {
  readonly out: Writable;
  /** A JSON message as it goes on the wire. */
  frame(message: string): string;
  end(): void;
  /** Ends it as a network failure would. */
  cut(): void;
}

export interface Subscription {
  /** What a change sends, unless the client did not ask for changes. */
  notification: string | undefined;
  /** What an orderly end sends. */
  farewell?: string;
}

/** A subscriber's notifications are all alike, so those that it is too slow to take are kept as a count. */
export class Subscriber {
  readonly id: number;
  readonly stream: Stream;
  owed = 0;
  dropTimer: NodeJS.Timeout | undefined;
  readonly #subscription: Subscription;
  readonly #totals: { notifications: number };
  #waiting = false;

  constructor(id: number, stream: Stream, subscription: Subscription, totals: { notifications: number }) {
    this.id = id;
    this.stream = stream;
    this.#subscription = subscription;
    this.#totals = totals;
  }

  announce(changes: number): void {
    const { notification } = this.#subscription;
    if (notification === undefined) return;
    const { out } = this.stream;
    this.owed += changes;
    while (this.owed > 0 && out.writable && !out.writableNeedDrain) {
      const count = Math.min(this.owed, MOST_PER_WRITE);
      out.write(this.stream.frame(notification).repeat(count));
      this.owed -= count;
      this.#totals.notifications += count;
    }
    if (this.owed === 0 || this.#waiting) return;
    this.#waiting = true;
    out.once('drain', () => {
      this.#waiting = false;
      this.announce(0);
    });
  }

  end(): void {
    const { farewell } = this.#subscription;
    if (farewell && this.stream.out.writable) this.stream.out.write(this.stream.frame(farewell));
    this.stream.end();
  }
}
