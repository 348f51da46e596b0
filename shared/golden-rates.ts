import { WorkbenchError } from './errors.ts';
import type { GoldenCaseResult, GoldenResult } from './golden.ts';
import { countOf, someOf } from './wording.ts';

/** Standard deviations on each side of a 95% interval. */
const Z = 1.96;
/** 0.8 - 0.7 is a little over 0.1. */
const ROUNDING = 1e-9;

export type Interval = [low: number, high: number];

/** Unlike the normal approximation, it holds for a few tries and for rates of 0 and 1. */
export function wilsonInterval(rate: number, tries: number): Interval {
  const pull = Z ** 2 / tries;
  const reach = Z * Math.sqrt((rate * (1 - rate) + pull / 4) / tries);
  const bound = (offset: number): number =>
    Math.abs(Number(((rate + pull / 2 + offset) / (1 + pull)).toFixed(4)));
  return [bound(-reach), bound(reach)];
}

/** Throws where a comparison could not fail. */
export function checkBaseline(baseline: GoldenResult, cases: readonly { id: string }[]): void {
  const known = new Set(baseline.cases.map(({ id }) => id));
  if (cases.some(({ id }) => known.has(id))) return;
  throw new WorkbenchError({
    code: 'bad-file',
    message: 'The baseline has none of these cases, so nothing could be compared.',
    hint: 'Cases are matched by id. Make a new baseline from them with -o.',
  });
}

/** The result with each case's baseline beside it. It fails if a pass rate fell by more than `maxDropPp` points. */
export function compareGolden(baseline: GoldenResult, current: GoldenResult, maxDropPp = 0): GoldenResult {
  const rates = new Map(baseline.cases.map(({ id, passRate }) => [id, passRate]));
  const cases = current.cases.map((now): GoldenCaseResult => {
    const passRate = rates.get(now.id);
    if (passRate === undefined) return now;
    const interval = wilsonInterval(passRate, baseline.repeat);
    const [low, high] = wilsonInterval(now.passRate, current.repeat);
    const regressed = passRate - now.passRate > maxDropPp / 100 + ROUNDING;
    const withinNoise = low <= interval[1] && interval[0] <= high;
    return { ...now, baseline: { passRate, interval, regressed, withinNoise } };
  });
  return {
    ...current,
    passed: !cases.some((now) => now.baseline?.regressed),
    notes: [...(current.notes ?? []), ...comparisonNotes(baseline, { ...current, cases })],
    cases,
  };
}

function comparisonNotes(baseline: GoldenResult, { model, temperature, cases }: GoldenResult): string[] {
  const ran = new Set(cases.map(({ id }) => id));
  const gone = baseline.cases.filter(({ id }) => !ran.has(id)).map(({ id }) => id);
  const noisy = cases.filter((now) => now.baseline?.regressed && now.baseline.withinNoise).length;
  // mcp-regression-lab counts a fault of the model server as a failed try.
  const faulty = baseline.cases.some(({ runs }) => runs.some(({ reason }) => reason.startsWith('error: ')));
  return [
    faulty && 'The baseline counts errors of its model server as failed tries, so its rates may be too low.',
    baseline.model !== model && `The baseline was made with another model, ${baseline.model}.`,
    baseline.temperature !== temperature && 'The baseline was made at another temperature.',
    gone.length > 0 && `In the baseline, but not run: ${someOf(gone, 10)}.`,
    noisy > 0 &&
      `The intervals overlap in ${countOf(noisy, 'drop')}, which may be chance. Raise --repeat on both runs to tell.`,
  ].filter((note) => note !== false);
}
