import type { Call } from './call.ts';

const CHECK_MS = 25;

/** Gives up the calls that are overdue. One timer serves them all. */
export class Watchdog {
  readonly #calls = new Set<Call>();
  readonly #timer = setInterval(() => this.#check(), CHECK_MS);
  longestPauseMs = 0;
  #checkedAt = performance.now();
  /** The latest spell in which this process could not run, and so could not have seen a reply. */
  #pause = { from: 0, to: 0 };

  watch(call: Call): void {
    this.#calls.add(call);
  }

  forget(call: Call): void {
    this.#calls.delete(call);
  }

  /** How much of a span this process was itself held up for. */
  pausedMs(from: number, to: number): number {
    const overlap = (start: number, end: number): number =>
      Math.max(0, Math.min(end, to) - Math.max(start, from));
    return overlap(this.#pause.from, this.#pause.to) + overlap(this.#checkedAt + CHECK_MS, to);
  }

  cancelAll(): void {
    const now = performance.now();
    for (const call of [...this.#calls]) call.giveUp('Cancelled', now);
  }

  stop(): void {
    clearInterval(this.#timer);
  }

  #check(): void {
    const now = performance.now();
    if (now - this.#checkedAt > 3 * CHECK_MS) this.#pause = { from: this.#checkedAt + CHECK_MS, to: now };
    this.longestPauseMs = Math.max(this.longestPauseMs, now - this.#checkedAt - CHECK_MS);
    this.#checkedAt = now;
    // After the poll phase, so that replies which came while this process was busy are read first.
    setImmediate(() => {
      for (const call of this.#calls) if (call.isOverdue(now)) call.giveUp('Timeout', performance.now());
    });
  }
}
