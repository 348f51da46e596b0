import { type Answer, firstAnswer, isFound, noExample, type Problem, rangeOf, tooLarge } from './problem.ts';
import { ANYTHING, all, among, Kind, NOTHING, not, only, type Term, type } from './term.ts';

const MAX_PROPERTIES = 1_000;
const SPARE_NAME = 'extra';

/** Some property whose name satisfies `names` must satisfy `value`. */
interface Need {
  names: Term;
  value: Term;
}

/** The properties that the object will have, and what each value must satisfy. */
type Members = Map<string, Term>;

export function solveObject(problem: Problem): Answer {
  const { must, mustNot, solve, accepts } = problem;
  const [low, high] = rangeOf(problem, true);
  const groups = only('fields', must);
  const named = new Map<string, Term[]>();
  const constrain = (name: string, value: Term): unknown =>
    named.set(name, [...(named.get(name) ?? []), value]);
  for (const { name, value } of only('field', must)) constrain(name, value);
  for (const { name, value } of only('field', mustNot)) constrain(name, not(value));
  for (const { name } of only('required', mustNot)) constrain(name, NOTHING);
  const termOf = (name: string): Term =>
    all([
      ...(named.get(name) ?? []),
      ...groups.filter(({ names }) => accepts(names, name)).map(({ value }) => value),
    ]);

  /** A name that the schema does not mention. It is tried inside and outside each group of names in turn. */
  function freshName(names: Term, value: Term, index: number): Answer {
    const name = accepts(names, SPARE_NAME) ? { value: SPARE_NAME } : solve(names);
    const member = name && solve(value);
    const group = groups[index];
    if (!member || !group) return isFound(member) ? name : member;
    return firstAnswer([false, true], (inside) =>
      freshName(
        all([names, inside ? group.names : not(group.names)]),
        inside ? all([value, group.value]) : value,
        index + 1,
      ),
    );
  }

  /** Adds to `members` a property that meets the need, and answers with its name. */
  function meet({ names, value }: Need, members: Members): Answer {
    const isFull = members.size >= high;
    const known = [...new Set([...members.keys(), ...(isFull ? [] : named.keys())])];
    const termWith = (name: string): Term => all([members.get(name) ?? termOf(name), value]);
    const answer = firstAnswer([...known, undefined], (name) => {
      if (name === undefined)
        return isFull ? undefined : freshName(all([type(Kind.string), names, not(among(known))]), value, 0);
      const member = accepts(names, name) ? solve(termWith(name)) : undefined;
      return isFound(member) ? { value: name } : member;
    });
    if (isFound(answer)) members.set(answer.value as string, termWith(answer.value as string));
    return answer;
  }

  const given = [...only('field', mustNot), ...only('required', must)].map(({ name }) => name);
  const needed: Members = new Map(given.map((name) => [name, termOf(name)]));
  if (Math.max(low, needed.size) > high || [...needed.values()].some((term) => !solve(term)))
    return undefined;

  const members = new Map(needed);
  const needs = only('fields', mustNot).map(({ names, value }) => ({ names, value: not(value) }));
  if (needs.length > 1 && needs.some((need) => !meet(need, new Map(needed)))) return undefined;
  for (const need of needs) {
    const answer = meet(need, members);
    // Another name for an earlier need might have left room for this one.
    if (!isFound(answer)) return answer ?? (needs.length > 1 ? noExample() : undefined);
  }
  while (members.size < low) {
    if (members.size > MAX_PROPERTIES) return tooLarge();
    const answer = meet({ names: not(among([...members.keys()])), value: ANYTHING }, members);
    if (!isFound(answer)) return answer;
  }
  const entries: [string, unknown][] = [];
  for (const name of new Set([...named.keys(), ...members.keys()])) {
    const term = members.get(name);
    if (!term) continue;
    const answer = solve(term);
    if (!isFound(answer)) return answer;
    entries.push([name, answer.value]);
  }
  return { value: Object.fromEntries(entries) };
}
