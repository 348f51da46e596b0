import type { Branch } from './logic/branch.ts';
import type { Answer } from './logic/problem.ts';
import type { Solver } from './logic/solver.ts';
import type { Term } from './logic/term.ts';
import type { Place } from './place.ts';

export type Aspect =
  | 'type'
  /** Values that the first schema lists and the second refuses. */
  | 'values'
  /** The second lists values, and the first does not. */
  | 'enum'
  | 'bound'
  | 'pattern'
  | 'format'
  | 'required'
  | 'closed'
  | 'variant'
  | 'other'
  /** A property that only the first names. */
  | 'dropped'
  /** A property that only the second names. */
  | 'gained'
  | 'gained-required';

export interface GapFacts {
  aspect: Aspect;
  path?: string;
  /** In words, what the first schema says there, and what the second does. */
  loose?: string;
  strict?: string;
}

/** A way in which the second of two schemas refuses what the first accepts. */
export interface Gap extends GapFacts {
  path: string;
  /** A whole value that shows it, if there is one. */
  answer: Answer;
  isHedged: boolean;
}

/** A branch of the first schema and the one of the second that stands for it, on values of some kinds. */
export interface Pair {
  ours: Branch;
  theirs: Branch;
  kinds: number;
  /** The other changed branches of the first schema that overlap `theirs`. */
  siblings: Branch[];
  /** The other branches of the second schema that overlap `ours`. */
  rivals: Branch[];
  place: Place;
}

export interface Walk {
  solver: Solver;
  /** A whole value of the first schema that satisfies `violation` at a place. */
  find(place: Place, violation: Term): Answer;
  report(place: Place, facts: GapFacts, answer?: Answer): void;
  /** Reports a gap unless there is provably no such value, and says whether it did. */
  ask(place: Place, violation: Term, facts: GapFacts): boolean;
  descend(from: Term, to: Term, place: Place): void;
  compareBranches(pair: Pair): void;
}
