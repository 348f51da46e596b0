/** A level of memory or handles, and how many calls the server had answered by then. */
export interface Sample {
  calls: number;
  level: number;
}

export interface Growth {
  from: number;
  to: number;
  calls: number;
  /** It went on through every part, as a leak does. A warm-up or a cache that fills comes in steps, or ends. */
  steady: boolean;
}

/** The share of a run that is left to the server's warm-up. */
export const WARM_UP_SHARE = 0.25;
const PARTS = { least: 4, most: 6, samplesEach: 3 };
/** Each part must grow by this share of the mean growth a call. */
const STEADY_SHARE = 0.4;

/**
 * The lowest sample of each part of a run after its warm-up, and the last sample. Garbage and calls in
 * flight only ever add to a level, so its troughs show what is kept. Too short a run has none.
 */
export function troughsOf(samples: readonly Sample[]): Sample[] {
  const warm = samples.slice(Math.floor(WARM_UP_SHARE * samples.length));
  if (warm.length < PARTS.least) return [];
  const parts = Math.max(PARTS.least, Math.min(PARTS.most, Math.floor(warm.length / PARTS.samplesEach)));
  const edge = (part: number): number => Math.floor((part * warm.length) / parts);
  const troughs = Array.from({ length: parts }, (_, part) =>
    warm.slice(edge(part), edge(part + 1)).reduce((low, sample) => (sample.level < low.level ? sample : low)),
  );
  return [...troughs, ...warm.slice(-1)];
}

/** Growth is by calls, not by time, since a leak that slows its server would seem to level off. */
export function growthOf(marks: readonly Sample[]): Growth | undefined {
  const [first, last] = [marks[0], marks.at(-1)];
  if (!first || !last || marks.length < PARTS.least || last.calls === first.calls) return undefined;
  const perCall = (last.level - first.level) / (last.calls - first.calls);
  const keepsUp = (mark: Sample, index: number): boolean => {
    const previous = marks[index - 1] ?? mark;
    return mark.level - previous.level >= STEADY_SHARE * perCall * (mark.calls - previous.calls);
  };
  return {
    from: first.level,
    to: last.level,
    calls: last.calls - first.calls,
    steady: perCall > 0 && marks.every(keepsUp),
  };
}

/** `slack` is the growth that a sound server of this kind can show. `rested` is the level after a rest. */
export function isLeak(
  growth: Growth | undefined,
  slack: number,
  rested: number | undefined,
): growth is Growth {
  if (!growth?.steady || growth.to - growth.from <= slack) return false;
  return rested === undefined || rested > (growth.from + growth.to) / 2;
}
