import type { FindingKind } from '../../../shared/findings.ts';
import type { Stack } from '../../../shared/stacks.ts';
import { countOf } from '../../../shared/wording.ts';
import { describePlace } from '../describe-stack.ts';
import type { CallGroup } from '../group-calls.ts';
import { placeOf, type StackGraph } from '../stack-graph.ts';
import type { Stall } from '../stall.ts';

export interface Explanation {
  summary: string;
  hint: string;
  observations?: string[];
  /** The stack that gives the place, where it is not the one at which the calls wait. */
  stack?: Stack;
}

/** One way to hang. `explain` gives nothing unless the evidence shows it. */
export interface State<Evidence = Scene> {
  kind: FindingKind;
  explain(evidence: Evidence): Explanation | undefined;
}

export interface Explained extends Explanation {
  kind: FindingKind;
}

export interface Scene {
  group: CallGroup;
  graph: StackGraph;
  stall: Stall;
}

export function firstToExplain<Evidence>(
  states: readonly State<Evidence>[],
  evidence: Evidence,
): Explained | undefined {
  for (const { kind, explain } of states) {
    const explanation = explain(evidence);
    if (explanation) return { kind, ...explanation };
  }
  return undefined;
}

export function subjectOf({ calls }: CallGroup): string {
  return calls.length === 0 ? 'Start-up' : countOf(calls.length, 'call');
}

/** Such as "3 calls are stuck". */
export function stuck(group: CallGroup): string {
  return `${subjectOf(group)} ${group.calls.length > 1 ? 'are' : 'is'} stuck`;
}

/** Such as " in save (db.py:12)", or nothing. */
export function where(stack: Stack | undefined): string {
  const place = placeOf(stack);
  return place ? ` in ${describePlace(place)}` : '';
}
