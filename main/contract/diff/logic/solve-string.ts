import { FORMATS } from './formats.ts';
import { findWord } from './language.ts';
import {
  type Answer,
  excludedValues,
  firstFit,
  isFound,
  noExample,
  type Problem,
  rangeOf,
  tooLarge,
} from './problem.ts';
import { only } from './term.ts';

const MAX_LENGTH = 2 ** 21;

function* plainStrings(low: number, high: number, count: number): Generator<string> {
  const length = Math.min(Math.max(low, 1), high);
  for (const letter of ['a', 'A', '1', '-', ' ']) yield letter.repeat(length);
  yield 'a'.repeat(low);
  // Downwards, since the earlier ones are those that were taken.
  for (let index = count; index > 0; index--) yield index.toString(36).padStart(length, 'a');
}

/** Many distinct values of a format are far quicker to get this way than from an automaton. */
function numbered(example: string, count: number): string[] {
  const digits = String(count);
  return [example.slice(0, -digits.length) + digits, digits + example.slice(digits.length)];
}

export function solveString(problem: Problem): Answer {
  const { must, mustNot } = problem;
  const formats = only('format', must).flatMap(({ name }) => FORMATS.get(name) ?? []);
  const [shortest, longest] = rangeOf(problem, true);
  const low = Math.max(shortest, ...formats.map((format) => format.shortest));
  const high = Math.min(longest, ...formats.map((format) => format.longest ?? Infinity));
  const isImplied = only('format', mustNot).some(({ name }) => formats.some(({ within }) => within === name));
  if (low > high || isImplied) return undefined;
  if (low > MAX_LENGTH) return tooLarge();

  const excluded = excludedValues(problem).filter((value) => typeof value === 'string');
  const examples = formats.flatMap((format) => format.examples);
  const fresh = excluded.length ? examples.flatMap((example) => numbered(example, excluded.length)) : [];
  const plain = firstFit([...examples, ...fresh, ...plainStrings(low, high, excluded.length)], problem);
  if (isFound(plain)) return plain;

  const matching = only('pattern', must).map(({ source }) => source);
  const notMatching = only('pattern', mustNot).map(({ source }) => source);
  const query = { matching, notMatching, excluded, low, high };
  const word = findWord(query);
  if (word === undefined) return undefined;
  const shaped = formats.flatMap(({ shape }) =>
    shape ? (findWord({ ...query, matching: [...matching, shape] }) ?? []) : [],
  );
  return firstFit([...shaped, word, `${word} `, word + word], problem) ?? plain ?? noExample();
}
