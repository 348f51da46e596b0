import { MAX_WAIT_MS } from '../../shared/defaults.ts';
import { DelayLog } from './delay-log.ts';
import type { Faults } from './faults.ts';
import type { Position, Schedule } from './schedule.ts';
import { type Stream, Subscriber, type Subscription } from './subscriber.ts';

interface Audience {
  id: number;
  position: Position;
  subscribers: Set<Subscriber>;
  timer?: NodeJS.Timeout;
}

/** Announces changes. Only a server with a subscriber has a timer, or costs anything at all. */
export class Notifier {
  readonly lag = new DelayLog();
  readonly totals = { notifications: 0, open: 0, peak: 0 };
  readonly #audiences = new Map<number, Audience>();
  readonly #schedule: Schedule;
  readonly #faults: Faults;
  readonly #now: () => number;

  constructor(schedule: Schedule, faults: Faults, now: () => number) {
    this.#schedule = schedule;
    this.#faults = faults;
    this.#now = now;
  }

  /** The transport must `remove` the subscriber when its stream closes. */
  add(id: number, stream: Stream, subscription: Subscription, since: Position): Subscriber {
    const audience = this.#audiences.get(id) ?? this.#gather(id, since);
    const subscriber = new Subscriber(id, stream, subscription, this.totals);
    audience.subscribers.add(subscriber);
    this.totals.peak = Math.max(this.totals.peak, ++this.totals.open);
    const lifeMs = this.#faults.streamLifeMs(id);
    if (lifeMs !== undefined) {
      subscriber.dropTimer = setTimeout(() => {
        this.#faults.counts.drop++;
        stream.cut();
      }, lifeMs);
    }
    return subscriber;
  }

  remove(subscriber: Subscriber): void {
    const audience = this.#audiences.get(subscriber.id);
    if (!audience?.subscribers.delete(subscriber)) return;
    clearTimeout(subscriber.dropTimer);
    subscriber.owed = 0;
    this.totals.open--;
    if (audience.subscribers.size > 0) return;
    clearTimeout(audience.timer);
    this.#audiences.delete(audience.id);
  }

  subscribersOf(id: number): Subscriber[] {
    return [...(this.#audiences.get(id)?.subscribers ?? [])];
  }

  waiting(): number {
    let owed = 0;
    for (const { subscribers } of this.#audiences.values()) {
      for (const subscriber of subscribers) owed += subscriber.owed;
    }
    return owed;
  }

  end(subscriber: Subscriber): void {
    this.remove(subscriber);
    subscriber.end();
  }

  close(): void {
    for (const { subscribers } of this.#audiences.values()) {
      for (const subscriber of subscribers) this.end(subscriber);
    }
  }

  #gather(id: number, position: Position): Audience {
    const audience: Audience = { id, position, subscribers: new Set(), timer: undefined };
    this.#audiences.set(id, audience);
    this.#await(audience);
    return audience;
  }

  #await(audience: Audience): void {
    const waitMs = Math.ceil(audience.position.nextAt - this.#now());
    audience.timer = setTimeout(this.#announce, Math.max(1, Math.min(waitMs, MAX_WAIT_MS)), audience);
  }

  readonly #announce = (audience: Audience): void => {
    const before = audience.position;
    const now = this.#now();
    // A timer may fire a little early, or so late that several changes are due.
    if (now >= before.nextAt) {
      audience.position = this.#schedule.positionAt(audience.id, now);
      const changes = audience.position.version - before.version;
      for (const subscriber of audience.subscribers) subscriber.announce(changes);
      this.lag.record(this.#now() - before.nextAt);
    }
    this.#await(audience);
  };
}
