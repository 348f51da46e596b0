import { DelayLog } from './delay-log.ts';

const IDS_NAMED = 10;

/** How far the client's view of each server trails its changes. The arrays take memory only where written. */
export class Freshness {
  readonly refreshes = new DelayLog();
  readonly recentRefreshes = new DelayLog();
  seenCount = 0;
  readonly #seen: Uint32Array;
  /** When the client's view stops being true, or 0 if it has none. */
  readonly #outdatedAt: Float64Array;
  readonly #staleAfterMs: number;

  constructor(servers: number, staleAfterMs: number) {
    this.#seen = new Uint32Array(servers);
    this.#outdatedAt = new Float64Array(servers);
    this.#staleAfterMs = staleAfterMs;
  }

  listed(id: number, now: number, nextChangeAt: number): void {
    this.followed(id, nextChangeAt);
    const delay = now - (this.#outdatedAt[id] ?? 0);
    if (delay >= 0) {
      this.refreshes.record(delay);
      this.recentRefreshes.record(delay);
    }
    this.#outdatedAt[id] = nextChangeAt;
  }

  /** A new stream does not make up for a change that was missed. */
  followed(id: number, nextChangeAt: number): void {
    if (this.#outdatedAt[id] !== 0) return;
    this.#seen[this.seenCount++] = id;
    this.#outdatedAt[id] = nextChangeAt;
  }

  isStale(id: number, now: number): boolean {
    const outdatedAt = this.#outdatedAt[id] ?? 0;
    return outdatedAt > 0 && now - outdatedAt > this.#staleAfterMs;
  }

  stale(now: number): { count: number; ids: number[] } {
    const ids: number[] = [];
    let count = 0;
    for (let index = 0; index < this.seenCount; index++) {
      const id = this.#seen[index] ?? 0;
      if (this.isStale(id, now) && ++count <= IDS_NAMED) ids.push(id);
    }
    return { count, ids: ids.sort((a, b) => a - b) };
  }
}
