import { describe, describeTypes, describeVariant, listValues } from './describe.ts';
import { compareConstraints } from './gaps-constraints.ts';
import { compareItems, compareProperties, knows, unsentNames } from './gaps-members.ts';
import { areDisjoint, type Branch, branchesOf } from './logic/branch.ts';
import { type Answer, isFound } from './logic/problem.ts';
import type { Solver } from './logic/solver.ts';
import * as t from './logic/term.ts';
import { Kind, NUMBER, type Term } from './logic/term.ts';
import { attemptDeep, Undecided } from './logic/undecided.ts';
import { partnerOf } from './pairing.ts';
import { findAt, type Place, pathTo, ROOT, upFrom } from './place.ts';
import type { Gap, GapFacts, Pair, Walk } from './walk.ts';

const FAMILIES = [Kind.string, NUMBER, Kind.boolean, Kind.object, Kind.array, Kind.null];

/** Shared definitions can be reached by more paths than anyone could read. */
const MAX_PATHS_TO_A_CHANGE = 25;

const isHedged = ({ parts }: Branch): boolean =>
  parts.some(({ op }) => ['any', 'not', 'unknown'].includes(op));

/** A list of whole numbers is no statement that the type is integer. */
function kindsIn(branches: Branch[]): number {
  return branches.reduce(
    (sum, { kinds, term }) => sum | kinds | (term.op === 'enum' && kinds & NUMBER ? NUMBER : 0),
    0,
  );
}

/**
 * Walks two schemas side by side, shallow places first. Every constraint of the second that the first lacks becomes a
 * question to the solver, so a walk that finds no gap is a proof.
 */
class Walker implements Walk {
  readonly solver: Solver;
  readonly gaps = new Map<string, Gap>();
  readonly #queue: [from: Term, to: Term, place: Place][] = [];
  readonly #visits = new Map<string, number>();
  readonly #skipped = new Set<Pair>();
  /** Pairs with a gap that their surroundings closed, as other surroundings may not. */
  readonly #excused = new Set<string | undefined>();

  constructor(solver: Solver) {
    this.solver = solver;
  }

  run(from: Term, to: Term): void {
    this.descend(from, to, ROOT);
    for (const step of this.#queue) this.#compare(...step);
    for (let before = 0; before !== this.#skipped.size; ) {
      before = this.#skipped.size;
      for (const pair of this.#skipped) {
        if (!this.#excused.has(pair.place.pair)) continue;
        this.#skipped.delete(pair);
        this.ask(pair.place, t.not(pair.theirs.term), {
          aspect: 'other',
          strict: describe(pair.theirs.term),
        });
      }
    }
  }

  descend(from: Term, to: Term, place: Place): void {
    if (from.key !== to.key && from !== t.NOTHING) this.#queue.push([from, to, place]);
  }

  ask(place: Place, violation: Term, facts: GapFacts): boolean {
    const answer = this.find(place, violation);
    if (answer) this.report(place, facts, answer);
    return answer !== undefined;
  }

  find(place: Place, violation: Term): Answer {
    const { answer, passed } = findAt(place, violation, this.solver);
    if (!answer) for (const { pair } of passed) this.#excused.add(pair);
    return answer;
  }

  report(place: Place, facts: GapFacts, answer?: Answer): void {
    const gap = {
      path: place.path,
      ...facts,
      answer,
      isHedged: [...upFrom(place)].some((step) => step.isHedged),
    };
    const key = JSON.stringify([gap.aspect, gap.path, gap.strict, gap.loose]);
    if (!isFound(this.gaps.get(key)?.answer)) this.gaps.set(key, gap);
  }

  #compare(from: Term, to: Term, place: Place): void {
    const failure = attemptDeep(() => this.#compareUnions(...branchesOf(from, to), to, place));
    if (failure instanceof Undecided) this.report(place, { aspect: 'other' }, failure);
  }

  #compareUnions(ours: Branch[], theirs: Branch[], to: Term, place: Place): void {
    const lost = kindsIn(ours) & ~kindsIn(theirs);
    for (const branch of ours.filter(({ kinds }) => kinds & lost)) {
      const facts = { loose: describeTypes(ours), strict: describeTypes(theirs) };
      const here = { path: place.path, parent: place, lift: ROOT.lift, isHedged: isHedged(branch) };
      this.ask(here, t.all([branch.term, t.type(lost)]), { aspect: 'type', ...facts });
    }
    const unchanged = new Set(theirs.map(({ term }) => term.key));
    for (const branch of ours.filter(({ term }) => !unchanged.has(term.key))) {
      const [listed] = t.only('enum', branch.parts);
      const refused = [...(listed?.values.values() ?? [])].filter(
        (value) =>
          !(t.kindOf(value) & lost) &&
          this.solver.accepts(branch.term, value) &&
          !this.solver.accepts(to, value),
      );
      if (refused.length) this.ask(place, t.among(refused), { aspect: 'values', loose: listValues(refused) });
      if (listed) continue;
      for (const kinds of FAMILIES.map((family) => family & branch.kinds & ~lost).filter(Boolean)) {
        const ofKind = (branches: Branch[]): Branch[] => branches.filter((other) => kindsIn([other]) & kinds);
        this.#compareBranch(branch, kinds, ofKind(ours), ofKind(theirs), place);
      }
    }
  }

  #compareBranch(branch: Branch, kinds: number, ours: Branch[], theirs: Branch[], parent: Place): void {
    const partner = partnerOf(branch, ours, theirs);
    const rivals = theirs.filter((other) => other !== partner && !areDisjoint(branch, other));
    const context = [branch.term, t.type(kinds), ...rivals.map(({ term }) => t.not(term))];
    const unsent = unsentNames(branch, ours, partner ? [partner, ...rivals] : rivals, this.solver);
    const place: Place = {
      path: parent.path,
      parent,
      lift: (inner) => t.all([...context, ...unsent, inner]),
      isHedged: rivals.length > 0 || isHedged(branch),
      pair: [kinds, ...context.map(({ key }) => key), partner?.term.key].join(' '),
    };
    if (partner) {
      const siblings = ours.filter(
        (other) =>
          other !== branch &&
          !areDisjoint(partner, other) &&
          !theirs.some(({ term }) => term.key === other.term.key),
      );
      const pair = { ours: branch, theirs: partner, kinds, siblings, rivals, place };
      if (!(kinds & (Kind.object | Kind.array)) || this.#mayVisit(pair)) this.compareBranches(pair);
    } else if (!this.ask(place, t.ANYTHING, { aspect: 'variant', loose: describeVariant(branch, kinds) })) {
      // An open variant may still take these values, but it would ignore what they say.
      for (const name of branch.fields.keys()) {
        if (!rivals.some((rival) => knows(rival, name, this.solver)))
          this.report(place, { aspect: 'dropped', path: pathTo(place.path, name) });
      }
    }
  }

  compareBranches(pair: Pair): void {
    compareConstraints(pair, this);
    if (pair.kinds === Kind.object) compareProperties(pair, this);
    if (pair.kinds === Kind.array) compareItems(pair, this);
  }

  #mayVisit(pair: Pair): boolean {
    const key = pair.place.pair as string;
    const visits = (this.#visits.get(key) ?? 0) + 1;
    this.#visits.set(key, visits);
    const isRecursive = pair.ours.term.recursive || pair.theirs.term.recursive;
    if (visits <= (isRecursive ? 1 : MAX_PATHS_TO_A_CHANGE)) return true;
    this.#skipped.add(pair);
    return false;
  }
}

/** The ways in which `to` refuses what `from` accepts, and the properties that only one of them names. */
export function findGaps(from: Term, to: Term, solver: Solver): Gap[] {
  const walker = new Walker(solver);
  walker.run(from, to);
  return [...walker.gaps.values()];
}
