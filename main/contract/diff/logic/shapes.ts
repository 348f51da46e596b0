import * as t from './term.ts';
import { Kind, type Term, type TermOf } from './term.ts';

type Members = [name: string, value: unknown][];

/** Arrays or objects that are the same but for their last member, with the values that it has. */
interface Shape {
  kind: number;
  members: Members;
  lasts: unknown[];
}

function termOf({ kind, members, lasts }: Shape): Term {
  const constraints = members.map(([name, member], index) => {
    const values = t.among(index === members.length - 1 ? lasts : [member]);
    return kind === Kind.object ? t.all([t.required(name), t.field(name, values)]) : t.item(index, values);
  });
  const { length } = members;
  return t.all([t.type(kind), t.bound(kind, 'min', length), t.bound(kind, 'max', length), ...constraints]);
}

/** A search meets the same list at every step. */
const known = new WeakMap<Term, Term[]>();

/**
 * The arrays and objects of a list as constraints, so that a search can differ from each in one place. Those that are
 * nearly the same share a term, or the search would rule them out one by one.
 */
export function shapesOf(list: TermOf<'enum'>): Term[] {
  const cached = known.get(list);
  if (cached) return cached;
  const shapes = new Map<string, Shape>();
  for (const value of list.values.values()) {
    if (!value || typeof value !== 'object') continue;
    const [kind, members] = [t.kindOf(value), Object.entries(value)];
    const [name, last] = members.at(-1) ?? [];
    const key = JSON.stringify([kind, members.slice(0, -1), name]);
    shapes.get(key)?.lasts.push(last) ?? shapes.set(key, { kind, members, lasts: [last] });
  }
  const terms = [...shapes.values()].map(termOf);
  known.set(list, terms);
  return terms;
}
