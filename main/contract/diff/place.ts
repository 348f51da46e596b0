import { type Answer, tooMany } from './logic/problem.ts';
import type { Solver } from './logic/solver.ts';
import type { Term } from './logic/term.ts';

/** A step on the way from a whole value to a part of it. */
export interface Place {
  path: string;
  parent?: Place;
  /** What the parent must satisfy for the value here to satisfy `inner`. */
  lift(inner: Term): Term;
  /** Another branch or a condition may excuse what is found below. */
  isHedged?: boolean;
  /** Set where two branches are compared, and the same wherever those two meet. */
  pair?: string;
}

export const ROOT: Place = { path: '', lift: (inner) => inner };

export function pathTo(path: string, name: string): string {
  if (!/^[\p{L}\p{N}_$@-]+$/u.test(name)) return `${path}[${JSON.stringify(name)}]`;
  return path ? `${path}.${name}` : name;
}

export const pathToAnyName = (path: string): string => (path ? `${path}.*` : '*');

export function* upFrom(place: Place): Generator<Place> {
  for (let step: Place | undefined = place; step; step = step.parent) yield step;
}

/** A whole value that satisfies `term` at a place. `passed` has the steps within which there still was one. */
export function findAt(place: Place, term: Term, solver: Solver): { answer: Answer; passed: Place[] } {
  const passed: Place[] = [];
  let goal = term;
  let answer: Answer;
  for (const step of upFrom(place)) {
    if (passed.length && solver.isSpent) return { answer: tooMany(), passed };
    goal = step.lift(goal);
    answer = solver.find(goal);
    if (!answer) break;
    passed.push(step);
  }
  return { answer, passed };
}
