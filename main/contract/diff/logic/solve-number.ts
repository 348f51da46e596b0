import { isMultiple } from './accepts.ts';
import { type Answer, excludedValues, firstFit, noExample, type Problem, rangeOf } from './problem.ts';
import { Kind, kindOf, only } from './term.ts';

const TRIES = 2_000;

/** The multiples of `step` in a range, outwards from the one nearest to 1. */
function* multiples(step: number, low: number, high: number, count: number): Generator<number> {
  const [first, last] = [Math.floor(low / step), Math.ceil(high / step)];
  const start = Math.min(Math.max(Math.round(1 / step) || 1, first), last);
  const at = (times: number): number => {
    const value = times * step;
    return Number.isInteger(value) ? value + 0 : Number(value.toPrecision(15));
  };
  for (let away = 0; away <= count && (start + away <= last || start - away >= first); away++) {
    if (start + away <= last) yield at(start + away);
    if (away && start - away >= first) yield at(start - away);
  }
}

function* fractions(low: number, high: number, count: number): Generator<number> {
  for (const step of [0.5, 0.1, 0.001, 1e-7]) yield* multiples(step, low, high, Math.min(count, 50));
  yield* [low, high, ...[2, 3, 7].map((parts) => low + (high - low) / parts)].filter(Number.isFinite);
}

export function solveNumber(problem: Problem): Answer {
  const whole = problem.kind === Kind.integer;
  const [low, high] = rangeOf(problem, whole, -Infinity);
  const steps = [...only('multipleOf', problem.must).map(({ step }) => step), ...(whole ? [1] : [])];
  const banned = [...only('multipleOf', problem.mustNot).map(({ step }) => step), ...(whole ? [] : [1])];
  if (low > high || steps.some((step) => banned.some((ban) => isMultiple(step, ban)))) return undefined;

  const excluded = new Set(excludedValues(problem));
  const count = TRIES + excluded.size;
  const step = Math.max(0, ...steps);
  const candidates = (): Iterable<number> =>
    step ? multiples(step, low, high, count) : fractions(low, high, count);
  const fits = (value: number): boolean =>
    kindOf(value) === problem.kind && !excluded.has(value) && problem.fits(value);
  // A validator divides in floating point, so a value on which it agrees with arithmetic is the better example.
  const isClear = (value: number): boolean => steps.every((each) => Number.isInteger(value / each));
  const answer =
    firstFit(candidates(), { fits: (value) => isClear(value as number) && fits(value as number) }) ??
    firstFit(candidates(), { fits: (value) => fits(value as number) });
  const triedAll = low === high || (high - low) / step < count - 2;
  return answer ?? (triedAll ? undefined : noExample());
}
