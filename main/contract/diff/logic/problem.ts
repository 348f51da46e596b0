import { only, type Term } from './term.ts';
import { attempt, Undecided } from './undecided.ts';

/** A value, or `undefined` for a proof that there is none. */
export type Answer = { value: unknown } | undefined | Undecided;

export const isFound = (answer: Answer): answer is { value: unknown } =>
  answer !== undefined && 'value' in answer;

/** Constraints on one kind of value, with no choice left among them. */
export interface Problem {
  kind: number;
  must: Term[];
  mustNot: Term[];
  /** Whether a value meets them all. */
  fits(value: unknown): boolean;
  accepts(term: Term, value: unknown): boolean;
  /** For a member of the value, or a property's name. */
  solve(term: Term): Answer;
}

/** The first value that any option gives. There is none only if that is proved of every option. */
export function firstAnswer<Option>(options: Iterable<Option>, answerOf: (option: Option) => Answer): Answer {
  let doubt: Undecided | undefined;
  for (const option of options) {
    const answer = attempt(() => answerOf(option));
    if (isFound(answer)) return answer;
    doubt ??= answer;
  }
  return doubt;
}

export function firstFit(values: Iterable<unknown>, { fits }: Pick<Problem, 'fits'>): Answer {
  return firstAnswer(values, (value) => (fits(value) ? { value } : undefined));
}

/** The limits on a number or a size. Those of a whole number are themselves allowed. */
export function rangeOf({ must, mustNot }: Problem, whole: boolean, floor = 0): [low: number, high: number] {
  let [low, high] = [floor, Infinity];
  const narrow = (isMin: boolean, limit: number, exclusive: boolean): void => {
    if (isMin) low = Math.max(low, whole ? (exclusive ? Math.floor(limit) + 1 : Math.ceil(limit)) : limit);
    else high = Math.min(high, whole ? (exclusive ? Math.ceil(limit) - 1 : Math.floor(limit)) : limit);
  };
  for (const { side, limit, exclusive } of only('bound', must)) narrow(side === 'min', limit, exclusive);
  for (const { side, limit, exclusive } of only('bound', mustNot)) narrow(side === 'max', limit, !exclusive);
  return [low, high];
}

export function excludedValues({ mustNot }: Problem): unknown[] {
  return only('enum', mustNot).flatMap(({ values }) => [...values.values()]);
}

export const noExample = (): Undecided => new Undecided('no example could be found and none ruled out');
export const tooLarge = (): Undecided => new Undecided('an example would be too large');
export const tooMany = (): Undecided => new Undecided('it has too many combinations to try');
