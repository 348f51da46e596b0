import { formatMs } from '../../../shared/wording.ts';
import { round, Tally } from '../engine/tally.ts';

const SLICE = { leastMs: 50, most: 600 };
/** Calls must be normal for this long, or for a quarter of a short cool-down. */
const STEADY_MS = 1_000;
/** A call is slow past this much of the baseline's p95. */
const SLOW = { times: 1.5, plusMs: 5 };
const TOLERATED_SLOW_SHARE = 0.2;
const TOLERATED_ERRORS = { times: 1.5, plus: 0.01 };

interface Lengths {
  warmupMs: number;
  spikeMs: number;
  cooldownMs: number;
}

/** The calls that began in one short part of the cool-down. */
interface Slice {
  fromMs: number;
  calls: number;
  slow: number;
  failed: number;
}

/** Finds when the calls that begin after a spike are again as quick and as sound as those before it. */
export class RecoveryWatch {
  readonly #origin: number;
  readonly #lengths: Lengths;
  readonly #sliceMs: number;
  /** The first half of the warm-up is a cold server's, and serves only if no call ended in the second. */
  readonly #early = new Tally();
  readonly #late = new Tally();
  readonly #slices: (Slice | undefined)[] = [];
  #slowMs: number | undefined;

  constructor(origin: number, lengths: Lengths) {
    this.#origin = origin;
    this.#lengths = lengths;
    this.#sliceMs = Math.max(SLICE.leastMs, lengths.cooldownMs / SLICE.most);
  }

  add(succeeded: boolean, startedAt: number, endedAt: number): void {
    const { warmupMs, spikeMs } = this.#lengths;
    const ms = endedAt - startedAt;
    if (endedAt - this.#origin < warmupMs) {
      const half = endedAt - this.#origin < warmupMs / 2 ? this.#early : this.#late;
      half.add(succeeded, succeeded ? Math.ceil(ms * 1_000) : 0);
    }
    const index = Math.floor((startedAt - this.#origin - warmupMs - spikeMs) / this.#sliceMs);
    if (index < 0) return;
    this.#slowMs ??= SLOW.times * this.#baseline.latency().p95 + SLOW.plusMs;
    this.#slices[index] ??= { fromMs: index * this.#sliceMs, calls: 0, slow: 0, failed: 0 };
    const slice = this.#slices[index];
    slice.calls += 1;
    if (!succeeded) slice.failed += 1;
    else if (ms > this.#slowMs) slice.slow += 1;
  }

  recovery(): { secs: number | null; note: string } {
    const { cooldownMs } = this.#lengths;
    if (this.#baseline.successes === 0 || cooldownMs === 0) {
      return {
        secs: null,
        note: 'Timing a recovery takes a warm-up in which calls succeed, and a cool-down.',
      };
    }
    const usual = `a p95 of ${formatMs(this.#baseline.latency().p95)}`;
    const ms = this.#recoveredAfterMs();
    if (ms === undefined) {
      return {
        secs: null,
        note: `The server did not recover: in ${formatMs(cooldownMs)} of cool-down its calls never got back to the errors and latency of the warm-up (${usual}).`,
      };
    }
    const when = ms === 0 ? 'as soon as the spike ended' : `${formatMs(ms)} after the spike`;
    return { secs: round(ms / 1_000, 3), note: `The server was back at its baseline (${usual}) ${when}.` };
  }

  get #baseline(): Tally {
    return this.#late.successes > 0 ? this.#late : this.#early;
  }

  /** Neither a good moment in a bad spell nor a hiccup long afterwards moves the answer. */
  #recoveredAfterMs(): number | undefined {
    const { cooldownMs } = this.#lengths;
    const steadyMs = Math.min(STEADY_MS, cooldownMs / 4);
    const slices = this.#slices.filter((slice) => slice !== undefined);
    const normal = slices.map((slice) => this.#isNormal([slice]));
    return slices.find(({ fromMs }, index) => {
      if (!normal[index] || fromMs + steadyMs > cooldownMs) return false;
      const rest = slices.slice(index);
      const next = rest.filter((slice) => slice.fromMs < fromMs + steadyMs);
      return this.#isNormal(next) && 2 * normal.slice(index).filter(Boolean).length >= rest.length;
    })?.fromMs;
  }

  /** Slices weigh alike, since a closed load makes fewest calls when the server is at its worst. */
  #isNormal(slices: readonly Slice[]): boolean {
    const share = (key: 'slow' | 'failed'): number =>
      slices.reduce((sum, slice) => sum + slice[key] / slice.calls, 0) / slices.length;
    const { total, successes } = this.#baseline;
    const errors = (TOLERATED_ERRORS.times * (total - successes)) / total + TOLERATED_ERRORS.plus;
    return share('slow') <= TOLERATED_SLOW_SHARE && share('failed') <= errors;
  }
}
