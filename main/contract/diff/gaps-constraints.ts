import { describe } from './describe.ts';
import { type Branch, branchesOf } from './logic/branch.ts';
import { FORMATS } from './logic/formats.ts';
import { all, not, only, scopeOf, type Term, type TermOf } from './logic/term.ts';
import type { Aspect, Pair, Walk } from './walk.ts';

/** A shorter pattern was typed by a person. */
const GENERATED_PATTERN_LENGTH = 40;

/** Properties and items are compared as places of their own. */
const MEMBERS = ['required', 'field', 'fields', 'item', 'items'];

const ASPECTS: Partial<Record<Term['op'], Aspect>> = {
  enum: 'enum',
  bound: 'bound',
  multipleOf: 'bound',
  pattern: 'pattern',
  format: 'format',
};

/** zod 4 writes beside a format the pattern with which it always checked that format. */
function spellsOutFormat(part: Term, { ours, theirs }: Pair, { solver }: Walk): boolean {
  if (part.op !== 'pattern' || part.source.length < GENERATED_PATTERN_LENGTH) return false;
  return only('format', theirs.parts).some(
    (format) =>
      !(only('pattern', ours.parts).length && ours.parts.some(({ key }) => key === format.key)) &&
      FORMATS.get(format.name)?.examples.every((example) => solver.accepts(part, example)),
  );
}

function counterpartOf(part: Term, { parts }: Branch): Term | undefined {
  if (part.op === 'bound')
    return only('bound', parts).find(({ on, side }) => on === part.on && side === part.side);
  return part.op in ASPECTS ? parts.find(({ op }) => op === part.op) : undefined;
}

/** Where both have the same `if`, their `then`s are compared like any two schemas. */
function compareOutcomes({ condition }: TermOf<'any'>, pair: Pair, walk: Walk): boolean {
  const twin = only('any', pair.ours.parts).find(
    (part) => condition && part.condition?.test.key === condition.test.key,
  );
  if (!condition || !twin?.condition) return false;
  const unfold = ({ parts }: Branch, outcome: Term): Term =>
    all([...parts.filter(({ op }) => op !== 'any'), outcome]);
  const [[ours, ...moreOfOurs], [theirs, ...moreOfTheirs]] = branchesOf(
    unfold(pair.ours, twin.condition.outcome),
    unfold(pair.theirs, condition.outcome),
  );
  if (!ours || !theirs || moreOfOurs.length || moreOfTheirs.length || pair.kinds & ~theirs.kinds)
    return false;
  const lift = (inner: Term): Term => all([condition.test, ours.term, inner]);
  walk.compareBranches({
    ...pair,
    ours,
    theirs,
    place: { path: pair.place.path, parent: pair.place, lift, isHedged: true },
  });
  return true;
}

/** Asks of each constraint on the value itself whether the first schema already kept to it. */
export function compareConstraints(pair: Pair, walk: Walk): void {
  const { ours, theirs, kinds, place } = pair;
  const kept = new Set(ours.parts.map(({ key }) => key));
  for (const part of theirs.parts) {
    if (kept.has(part.key) || !(scopeOf(part) & kinds) || MEMBERS.includes(part.op)) continue;
    if (part.op === 'type' && !(kinds & ~part.kinds)) continue;
    if (spellsOutFormat(part, pair, walk) || (part.op === 'any' && compareOutcomes(part, pair, walk)))
      continue;
    const earlier = counterpartOf(part, ours);
    const words = { strict: describe(part), loose: earlier && describe(earlier) };
    walk.ask(place, not(part), { aspect: ASPECTS[part.op] ?? 'other', ...words });
  }
}
