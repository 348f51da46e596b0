import type { JsonObject } from '../../../../../shared/json.ts';
import type { Comparison } from '../../../../load/analysis/divergence.ts';
import { comparable, type Difference, differences } from '../../../../load/analysis/json-difference.ts';
import type { Call } from '../../../../load/engine/call.ts';
import { succeeded } from '../../../trial.ts';
import { Contrast, type Side } from './contrast.ts';
import { isMeasure } from './measures.ts';

const MAX_DIFFERENCES = 2_000;

export interface Sample {
  side: Side;
  call: Call;
  result: JsonObject;
  /** From the first result in series for the same arguments. */
  differences: Difference[];
  /** Which burst it was in, from 1. 0 for a call in series. */
  burst: number;
}

/** A tool's results for two sets of arguments, in series and at once. */
export class Samples {
  readonly inSeries: Sample[] = [];
  readonly atOnce: Sample[] = [];
  readonly #first = new Map<Side, unknown>();
  readonly #contrast = new Contrast();
  readonly #varying = new Set<string>();

  add(side: Side, call: Call, burst: number): void {
    if (!succeeded(call)) return;
    const result = call.result as JsonObject;
    const value = comparable(result);
    if (!this.#first.has(side)) this.#first.set(side, value);
    const sample: Sample = { side, call, result, burst, differences: [] };
    for (const difference of differences(this.#first.get(side), value))
      if (sample.differences.push(difference) >= MAX_DIFFERENCES) break;
    (burst > 0 ? this.atOnce : this.inSeries).push(sample);
    if (burst > 0) return;
    this.#contrast.learn(side, result);
    for (const { path } of sample.differences) this.#varying.add(anyIndex(path));
  }

  /** Those that hold what the other arguments give. */
  get swapped(): Sample[] {
    return this.atOnce.filter(
      ({ side, result, differences }) =>
        !differences.every(isMeasure) && this.#contrast.isOthers(side, result),
    );
  }

  /** Those that differ where no call in series has, at the place where most of them do. */
  get raced(): Sample[] {
    const byPlace = new Map<string, Set<Sample>>();
    for (const sample of this.atOnce) {
      const place = (difference: Difference): string => anyIndex(difference.path);
      const odd = sample.differences.filter((each) => !this.#varying.has(place(each)) && !isMeasure(each));
      const kept = { ...sample, differences: odd };
      for (const key of odd.map(place)) byPlace.set(key, (byPlace.get(key) ?? new Set()).add(kept));
    }
    return [...byPlace.values()].reduce<Sample[]>(
      (most, set) => (set.size > most.length ? [...set] : most),
      [],
    );
  }
}

/** As `race_check` has it, for the calls of one side. */
export function comparisonOf(all: readonly Sample[], side: Side, suspects = all): Comparison {
  const odd = suspects.filter((sample) => sample.side === side && sample.differences.length > 0);
  return {
    compared: all.filter((sample) => sample.side === side).length,
    odd: odd.map(({ call }) => call.index),
    paths: new Map(odd.flatMap((sample) => sample.differences.map((each) => [each.path, each]))),
  };
}

/** An item that varies in one place of a list may as well vary in another. */
function anyIndex(path: string): string {
  return path.replace(/(?<!^\$\.content)\[\d+\]/g, '[]');
}
