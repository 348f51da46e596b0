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
  /** It had not ended halfway through, steady or not. */
  ongoing: boolean;
}

/** The share of a run that is left to the server's warm-up. */
export const WARM_UP_SHARE = 0.25;
const PARTS = { least: 4, most: 6, samplesEach: 3 };
/** Each stretch must grow by this share of the mean growth a call. */
const STEADY_SHARE = 0.45;
/** A stretch with a smaller share of the calls proves nothing. A run's last interval may hold a single call. */
const TELLING_SHARE = 0.05;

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
  // A collected heap that leaks rises in stairs, so where there are enough parts a stretch is two of them.
  const stretch = marks.length >= PARTS.most ? 2 : 1;
  const lastTrough = (marks.length > PARTS.least && marks.at(-2)) || last;
  const keepsUp = (from: Sample, to: Sample): boolean =>
    to.level - from.level >= STEADY_SHARE * perCall * (to.calls - from.calls);
  const lastStretchCalls = last.calls - (marks.at(-1 - stretch) ?? first).calls;
  const telling = lastStretchCalls < TELLING_SHARE * (last.calls - first.calls) ? marks.slice(0, -1) : marks;
  return {
    from: first.level,
    to: last.level,
    calls: last.calls - first.calls,
    steady: perCall > 0 && telling.every((mark, index) => keepsUp(marks[index - stretch] ?? mark, mark)),
    ongoing: perCall > 0 && keepsUp(marks[Math.floor(marks.length / 2)] ?? first, lastTrough),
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
