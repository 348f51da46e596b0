import { isDeepStrictEqual } from 'node:util';
import type { JsonObject } from '../../../../shared/json.ts';
import { type Answer, firstAnswer, isFound, noExample, type Problem, rangeOf, tooLarge } from './problem.ts';
import {
  ANYTHING,
  all,
  among,
  any,
  bound,
  field,
  item,
  itemAt,
  items,
  Kind,
  kindOf,
  not,
  only,
  required,
  type Term,
  tupleLength,
  type,
} from './term.ts';

const MAX_ITEMS = 2 ** 17;
const MAX_DISTINCT_ITEMS = 2_000;

/** Some `count` items at `from` or later must satisfy `value`. */
interface Need {
  from: number;
  count: number;
  value: Term;
}

/** What is asked of single positions, beyond what the schema asks of each. */
type Placed = [index: number, value: Term][];

const span = (from: number, to: number): number[] =>
  Array.from({ length: Math.max(0, to - from) }, (_, at) => from + at);

const unlike = (values: unknown[]): Term => not(among(values));

/** Values that follow the last of these as on an odometer. Ruling out each earlier one in turn is exponential. */
function following(values: unknown[]): Term {
  const last = values.at(-1);
  if (!last || typeof last !== 'object') return unlike(values);
  const kind = kindOf(last);
  let alike = values.filter((value) => kindOf(value) === kind) as JsonObject[];
  const kept = [type(kind)];
  const ways: Term[] = [];
  for (const [index, [name, member]] of Object.entries(last).entries()) {
    const has = (value: Term): Term =>
      all(
        kind === Kind.array
          ? [bound(kind, 'min', index + 1), item(index, value)]
          : [required(name), field(name, value)],
      );
    alike = alike.filter((one) => Object.hasOwn(one, name));
    ways.unshift(all([...kept, has(following(alike.map((one) => one[name])))]));
    kept.push(has(among([member])));
    alike = alike.filter((one) => isDeepStrictEqual(one[name], member));
  }
  return any(ways);
}

export function solveArray(problem: Problem): Answer {
  const { must, mustNot, solve } = problem;
  const [low, high] = rangeOf(problem, true);
  const caps = only('contains', mustNot);
  const rules = [
    ...must,
    ...caps.filter(({ count }) => count === 1).map(({ value }) => items(0, not(value))),
  ];
  const needs: Need[] = [
    ...only('items', mustNot).map(({ from, value }) => ({ from, count: 1, value: not(value) })),
    ...only('contains', must).map(({ count, value }) => ({ from: 0, count, value })),
  ];
  const fixed: Placed = only('item', mustNot).map(({ index, value }) => [index, not(value)]);
  const isCapped = (need: Need): boolean =>
    caps.some((cap) => cap.count <= need.count && !solve(all([need.value, not(cap.value)])));
  if (low > high || needs.some((need) => need.count > high || isCapped(need))) return undefined;

  const tail = tupleLength([...must, ...mustNot]);
  const termAt = (index: number, placed: Placed): Term =>
    all([itemAt(rules, index), ...placed.filter(([at]) => at === index).map(([, value]) => value)]);
  const endOf = (placed: Placed): number => Math.max(0, ...placed.map(([index]) => index + 1));
  const isUnique = only('unique', must).length > 0;

  function fill(placed: Placed, twins: number[] = []): Answer {
    const length = Math.max(low, endOf(placed));
    if (length > high) return undefined;
    const plainFrom = Math.max(tail, endOf(placed));
    const terms = span(0, Math.min(length, plainFrom + 1)).map((index) => termAt(index, placed));
    const shared = all(twins.map((index) => terms[index] as Term));
    for (const index of twins) terms[index] = shared;
    const answers = terms.map(solve);
    if (answers.includes(undefined)) return undefined;
    if (length > (isUnique ? MAX_DISTINCT_ITEMS : MAX_ITEMS)) return tooLarge();
    const values: unknown[] = [];
    for (const index of span(0, length)) {
      const like = Math.min(index, plainFrom);
      const answer = isUnique
        ? firstAnswer([following, unlike], (differ) => solve(all([terms[like] as Term, differ(values)])))
        : answers[like];
      // Running out of distinct values is a proof only if no other choice of the earlier ones could help.
      if (!isFound(answer))
        return answer ?? (new Set(terms.map(({ key }) => key)).size > 1 ? noExample() : undefined);
      values.push(answer.value);
    }
    return problem.fits(values) ? { value: values } : noExample();
  }

  function place([need, ...later]: Need[], placed: Placed): Answer {
    const end = Math.max(tail, endOf(placed));
    if (need) {
      const { from, count, value } = need;
      if (count > MAX_DISTINCT_ITEMS) return tooLarge();
      return firstAnswer(span(from, Math.min(end + 1, high)), (index) => {
        const rest = count > 1 ? [{ from: index + 1, count: count - 1, value }] : [];
        const more: Placed = [...placed, [index, value]];
        return solve(termAt(index, more)) && place([...rest, ...later], more);
      });
    }
    if (!only('unique', mustNot).length) return fill(placed);
    const pairs = span(1, end + 2).flatMap((second) => span(0, second).map((first) => [first, second]));
    return firstAnswer(pairs, (twins) =>
      fill([...placed, ...twins.map((at): Placed[0] => [at, ANYTHING])], twins),
    );
  }
  return place(needs, fixed);
}
