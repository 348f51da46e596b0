import { isObject } from '../../../shared/json.ts';
import { describe } from './describe.ts';
import type { Branch } from './logic/branch.ts';
import type { Solver } from './logic/solver.ts';
import * as t from './logic/term.ts';
import { Kind, NOTHING, type Term } from './logic/term.ts';
import { pathTo, pathToAnyName } from './place.ts';
import type { Pair, Walk } from './walk.ts';

const declares = ({ fields }: Branch, name: string): boolean => (fields.get(name) ?? NOTHING) !== NOTHING;

/** The schemas that apply to a property through `patternProperties`, `additionalProperties` and the like. */
function inherited({ groups }: Branch, name: string, solver: Solver): Term[] {
  return groups.filter(({ names }) => solver.accepts(names, name)).map(({ value }) => value);
}

function isInListedValue({ parts }: Branch, name: string): boolean {
  return t
    .only('enum', parts)
    .some(({ values }) =>
      [...values.values()].some((value) => isObject(value) && Object.hasOwn(value, name)),
    );
}

/** Whether a schema gives a property a meaning: by name, in an object that it lists, or as a key of a map whose values have a schema. */
export function knows(branch: Branch, name: string, solver: Solver): boolean {
  if (declares(branch, name) || branch.required.has(name) || isInListedValue(branch, name)) return true;
  const values = inherited(branch, name, solver);
  return !branch.fields.has(name) && values.length > 0 && !values.includes(NOTHING);
}

/** The properties that a branch speaks of, also in its conditions and in rules such as "give a or b". */
function mentionedNames({ parts }: Branch): Set<string> {
  const names = new Set<string>();
  const terms = new Set(parts);
  for (const term of terms) {
    if (term.op === 'required' || (term.op === 'field' && term.value !== NOTHING)) names.add(term.name);
    else if (term.op === 'not') terms.add(term.part);
    else if (term.op === 'all' || term.op === 'any') for (const part of term.parts) terms.add(part);
  }
  return names;
}

/** An open object takes any name, but nobody was sending one that only the other schema has heard of. */
export function unsentNames(branch: Branch, ours: Branch[], theirs: Branch[], solver: Solver): Term[] {
  const named = new Set(
    theirs.flatMap((other) => [...other.fields.keys()].filter((name) => declares(other, name))),
  );
  const strange = [...named].filter(
    (name) => !knows(branch, name, solver) && !(theirs.length > 1 && ours.some((one) => declares(one, name))),
  );
  const mentioned = strange.length ? mentionedNames(branch) : undefined;
  return strange.filter((name) => !mentioned?.has(name)).map((name) => t.not(t.required(name)));
}

function compareProperty(name: string, { ours, theirs, siblings, rivals, place }: Pair, walk: Walk): void {
  const { solver } = walk;
  const path = pathTo(place.path, name);
  const valueIn = (branch: Branch): Term =>
    t.all([branch.fields.get(name) ?? t.ANYTHING, ...inherited(branch, name, solver)]);
  const lift = (inner: Term): Term => t.all([t.required(name), t.field(name, inner)]);
  const isNew = !knows(ours, name, solver) && knows(theirs, name, solver);
  const isNowRequired =
    theirs.required.has(name) &&
    !ours.required.has(name) &&
    walk.ask(place, t.not(t.required(name)), { aspect: isNew ? 'gained-required' : 'required', path });
  if (isNew) {
    if (!isNowRequired && !siblings.some((one) => declares(one, name)))
      walk.report(place, { aspect: 'gained', path });
  } else if (declares(ours, name) && ![theirs, ...rivals].some((one) => knows(one, name, solver))) {
    const refusal = walk.find(place, lift(t.not(valueIn(theirs))));
    walk.report(place, { aspect: 'dropped', path }, refusal);
  } else walk.descend(valueIn(ours), valueIn(theirs), { path, parent: place, lift });
}

export function compareProperties(pair: Pair, walk: Walk): void {
  const { ours, theirs, place } = pair;
  const named = new Set([ours, theirs].flatMap(({ fields, required }) => [...fields.keys(), ...required]));
  const kept = new Set(ours.groups.map(({ key }) => key));
  const changedGroups = theirs.groups.filter(({ key }) => !kept.has(key));
  const isUntouched = (name: string): boolean =>
    ours.fields.get(name)?.key === theirs.fields.get(name)?.key &&
    ours.required.has(name) === theirs.required.has(name);
  for (const name of named) if (changedGroups.length || !isUntouched(name)) compareProperty(name, pair, walk);

  for (const group of changedGroups) {
    const unnamed = t.all([t.type(Kind.string), group.names, t.not(t.among([...named]))]);
    if (group.value === NOTHING) {
      const aspect = group.aboutNames ? 'other' : 'closed';
      walk.ask(place, t.not(t.fields(unnamed, NOTHING)), { aspect, strict: describe(group) });
      continue;
    }
    const free = { names: t.not(t.any(ours.groups.map(({ names }) => names))), value: t.ANYTHING };
    for (const source of [...ours.groups, free]) {
      const names = t.all([unnamed, source.names]);
      const lift = (inner: Term): Term => t.not(t.fields(names, t.not(inner)));
      if (walk.solver.find(names))
        walk.descend(source.value, group.value, { path: pathToAnyName(place.path), parent: place, lift });
    }
  }
}

export function compareItems({ ours, theirs, place }: Pair, walk: Walk): void {
  const both = [...ours.parts, ...theirs.parts];
  const tail = t.tupleLength(both);
  for (let index = 0; index <= tail; index++) {
    const [path, holds] = index < tail ? [`${place.path}[${index}]`, t.item] : [`${place.path}[]`, t.items];
    const lift = (inner: Term): Term => t.not(holds(index, t.not(inner)));
    const [from, to] = [t.itemAt(ours.parts, index), t.itemAt(theirs.parts, index)];
    if (to === NOTHING) {
      const limit = t.bound(Kind.array, 'max', index);
      walk.ask(place, t.not(limit), { aspect: 'bound', strict: describe(limit) });
      return;
    }
    // A position past `maxItems` has no schema to speak of.
    if (from.key !== to.key && walk.solver.find(t.all([ours.term, t.type(Kind.array), lift(t.ANYTHING)])))
      walk.descend(from, to, { path, parent: place, lift });
  }
}
