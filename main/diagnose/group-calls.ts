import type { Stack } from '../../shared/stacks.ts';
import { placeKey, placeOf, type StackGraph } from './stack-graph.ts';
import type { Stall } from './stall.ts';

export interface StuckCall {
  index: number;
  requestId: number;
  tool?: string;
}

/** The calls that one cause holds up. */
export interface CallGroup {
  /** Where that cause is stuck, if any stack shows it. */
  stack: Stack | undefined;
  /** The stack names one of the calls, or stops them all. Otherwise it is only the likeliest. */
  proven: boolean;
  calls: StuckCall[];
  /** The stacks of calls that wait elsewhere, behind the cause. */
  queued: Stack[];
}

/** One group for each place, in the order of their first calls. */
export function groupCalls(calls: readonly StuckCall[], graph: StackGraph, stall: Stall): CallGroup[] {
  const stopper = stall.answering ? undefined : mostTelling(graph.stacks.filter(stopsEverything), graph);
  if (stopper && placeOf(stopper)) return [{ stack: stopper, proven: true, calls: [...calls], queued: [] }];

  const stuckIds = new Set<unknown>(calls.map(({ requestId }) => requestId));
  const isStuckCall = (stack: Stack): boolean => stack.request_ids.some((id) => stuckIds.has(id));
  const groups = new Map<string, CallGroup>();
  const unplaced: StuckCall[] = [];
  for (const call of calls) {
    const own = mostTelling(graph.serving(call.requestId), graph);
    const cause = own && causeOf(own, graph, isStuckCall);
    if (!own || !placeOf(cause)) {
      unplaced.push(call);
      continue;
    }
    const group = groups.get(placeKey(cause)) ?? { stack: cause, proven: true, calls: [], queued: [] };
    groups.set(placeKey(cause), group);
    group.calls.push(call);
    if (placeKey(own) !== placeKey(cause)) group.queued.push(own);
  }

  const placed = [...groups.values()];
  if (unplaced.length === 0 && placed.length > 0) return placed;
  const [first] = placed;
  if (first && (!stall.answering || (stall.incomplete && placed.length === 1))) {
    // A server that reads no more requests has not begun these, and a trace that ran out did not see them.
    first.calls = [...first.calls, ...unplaced].sort((a, b) => a.index - b.index);
    return placed;
  }
  const guess = placed.length === 0 && stall.lostReplies.length === 0 ? likeliest(graph, stall) : undefined;
  return [...placed, { stack: guess ?? stopper, proven: false, calls: unplaced, queued: [] }];
}

function stopsEverything({ activity, on_event_loop }: Stack): boolean {
  return activity === 'crashed' || (on_event_loop && (activity === 'blocked' || activity === 'spinning'));
}

/** A call that only queues behind another stuck call is a symptom. One in a cycle is part of the cause. */
function causeOf(stack: Stack, graph: StackGraph, isSuspect: (stack: Stack) => boolean): Stack {
  const chain = graph.chainFrom(stack).filter((link) => link === stack || (isSuspect(link) && placeOf(link)));
  return chain.find((link) => graph.inCycle(link)) ?? chain.at(-1) ?? stack;
}

/** For runtimes that cannot say which request a stack serves. */
function likeliest(graph: StackGraph, { answering }: Stall): Stack | undefined {
  const isSuspect = (stack: Stack): boolean => {
    // Once requests are served, a sleeping task that none of them started is a heartbeat.
    const heartbeat =
      answering !== undefined && stack.activity === 'awaiting' && stack.waits_for?.kind === 'sleep';
    // A blocked loop in a tree that answers is a launcher's, waiting for the server.
    const launcher = answering === true && stack.on_event_loop && stack.activity === 'blocked';
    return stack.activity !== 'idle' && placeOf(stack) !== undefined && !heartbeat && !launcher;
  };
  const suspects = graph.stacks.filter(isSuspect);
  const crowds = new Map<string, number>();
  for (const stack of suspects) crowds.set(placeKey(stack), (crowds.get(placeKey(stack)) ?? 0) + stack.count);
  const crowdAt = (stack: Stack): number => crowds.get(placeKey(stack)) ?? 0;
  const best = mostTelling(
    suspects.sort((a, b) => crowdAt(b) - crowdAt(a)),
    graph,
  );
  return best && causeOf(best, graph, isSuspect);
}

function mostTelling(stacks: readonly Stack[], graph: StackGraph): Stack | undefined {
  const weight = (stack: Stack): number =>
    [
      placeOf(stack) !== undefined,
      stack.activity === 'crashed',
      stack.activity === 'spinning',
      stopsEverything(stack),
      graph.inCycle(stack),
      stack.activity !== 'idle',
      stack.waits_for?.kind !== 'sleep',
    ].reduce((sum, telling) => 2 * sum + Number(telling), 0);
  return stacks.map((stack) => ({ stack, weight: weight(stack) })).sort((a, b) => b.weight - a.weight)[0]
    ?.stack;
}
