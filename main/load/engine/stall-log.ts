import type { Call } from './call.ts';
import type { Operation } from './operation.ts';
import type { Watchdog } from './watchdog.ts';

const MIN_STALL_MS = 250;
/** A silence is a stall only if it is this many times the usual latency of the call that ended it. */
const TIMES_USUAL = { p50: 5, p90: 2 };
const CALLS_FOR_A_MEDIAN = 100;
const MAX_KEPT = 10_000;

export interface Silence {
  from: number;
  ms: number;
  operation: Operation;
}

/** The spells in which a session had calls in flight and got no reply at all. */
export class StallLog {
  readonly #watchdog: Watchdog;
  readonly #silences: Silence[] = [];

  constructor(watchdog: Watchdog) {
    this.#watchdog = watchdog;
  }

  onReply({ link, startedAt, operation }: Call, now: number): void {
    if (now - link.lastReplyAt < MIN_STALL_MS) return;
    const from = Math.max(link.lastReplyAt, startedAt);
    const ms = now - from;
    if (ms - this.#watchdog.pausedMs(from, now) < MIN_STALL_MS || this.#silences.length >= MAX_KEPT) return;
    if (standsOut({ from, ms, operation }) || operation.tally.total < CALLS_FOR_A_MEDIAN)
      this.#silences.push({ from, ms, operation });
  }

  /** Sessions that were silent together make one stall. */
  stalls(): Silence[] {
    const merged: Silence[] = [];
    for (const silence of this.#silences.filter(standsOut).sort((a, b) => a.from - b.from)) {
      const last = merged.at(-1);
      if (last && silence.from < last.from + last.ms)
        last.ms = Math.max(last.ms, silence.from + silence.ms - last.from);
      else merged.push({ ...silence });
    }
    return merged;
  }
}

function standsOut({
  ms,
  operation: {
    tally: { histogram },
  },
}: Silence): boolean {
  const usualMicros = Math.max(
    TIMES_USUAL.p50 * histogram.getValueAtPercentile(50),
    TIMES_USUAL.p90 * histogram.getValueAtPercentile(90),
  );
  return histogram.totalCount > 0 && 1_000 * ms > usualMicros;
}
