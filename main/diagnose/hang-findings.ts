import type { Finding } from '../../shared/findings.ts';
import type { Stack } from '../../shared/stacks.ts';
import { countOf } from '../../shared/wording.ts';
import { describeExit } from '../client/process/server-process.ts';
import type { Redactor } from '../redaction/redactor.ts';
import { describePlace, describeWait } from './describe-stack.ts';
import { type CallGroup, groupCalls, type StuckCall } from './group-calls.ts';
import { hangHint } from './hang-hints.ts';
import { type HangState, hangState } from './hang-state.ts';
import { sourceAround } from './source-excerpt.ts';
import { append, placeKey, placeOf, StackGraph } from './stack-graph.ts';
import type { Stall } from './stall.ts';

export interface Hang {
  stall: Stall;
  /** Empty for a hang at start-up. */
  calls: readonly StuckCall[];
}

/** One finding for each place at which calls are stuck. */
export function hangFindings({ stall, calls }: Hang, redactor: Redactor): Promise<Finding[]> {
  const graph = new StackGraph(stall.stacks);
  return Promise.all(
    groupCalls(calls, graph, stall).map(async (group): Promise<Finding> => {
      const kind = hangState(group, stall);
      const location = placeOf(group.stack);
      return {
        kind,
        severity: 'error',
        tool: group.calls[0]?.tool,
        summary: summarize(kind, group, graph, stall),
        hint: hangHint(kind, group, graph, stall),
        location,
        evidence: {
          observations: [...aboutStacks(group, graph), ...aboutServer(stall)],
          calls: group.calls.map(({ index }) => index),
          source: location && (await sourceAround(location, stall.sources, redactor)),
          stacks: mergeIdentical([...(group.stack ? graph.chainFrom(group.stack) : []), ...stall.stacks]),
          stderr: stall.stderr || undefined,
          exit: stall.exit,
        },
      };
    }),
  );
}

function summarize(state: HangState, { stack, calls }: CallGroup, graph: StackGraph, stall: Stall): string {
  const place = placeOf(stack);
  const where = place ? ` in ${describePlace(place)}` : '';
  const wait = stack?.waits_for && describeWait(stack.waits_for, stack.runtime);
  const subject = calls.length === 0 ? 'Start-up' : countOf(calls.length, 'call');
  const [is, its] = calls.length > 1 ? ['are', 'their'] : ['is', 'its'];
  switch (state) {
    case 'crashed': {
      const loss = calls.length === 0 ? 'before it was ready' : `and ${subject} got no reply`;
      return `The server ${stall.exit ? describeExit(stall.exit) : 'died'}${where} ${loss}.`;
    }
    case 'busy-loop':
      return `${subject} ${is} stuck while the server spins${where}.`;
    case 'event-loop-blocked':
      return `${subject} ${is} stuck because the whole server is blocked${where}${wait ? `, waiting for ${wait}` : ''}.`;
    case 'handler-stuck': {
      if (!stack || !place)
        return `${subject} ${is} stuck in ${its} handler, while the server answers other requests.`;
      const cycle = graph.inCycle(stack) ? ' in a cycle' : '';
      return `${subject} ${is} stuck${where}${wait || cycle ? `, waiting${cycle}` : ''}${wait ? ` for ${wait}` : ''}.`;
    }
    case 'unexplained-hang':
      return `${subject} got no reply, and the evidence does not say why.`;
  }
}

function aboutStacks({ stack, proven, queued, calls }: CallGroup, graph: StackGraph): string[] {
  if (!stack) return [];
  const holdings = graph.chainFrom(stack).flatMap((waiter) => {
    const holder = graph.holderFor(waiter);
    if (!holder || !waiter.waits_for) return [];
    const held = describeWait(waiter.waits_for, waiter.runtime);
    if (holder === waiter) return `${waiter.name} already holds ${held}.`;
    const place = placeOf(holder);
    const next = holder.waits_for ? `waits for ${describeWait(holder.waits_for, holder.runtime)}` : 'is';
    return `${holder.name} holds ${held}${place ? `, and ${next} in ${describePlace(place)}` : ''}.`;
  });
  const byPlace = new Map<string, Stack[]>();
  for (const waiter of queued) append(byPlace, placeKey(waiter), waiter);
  const queues = [...byPlace.values()].map((waiters) => {
    const place = placeOf(waiters[0]);
    return `Queued behind it${place ? ` in ${describePlace(place)}` : ''}: ${countOf(waiters.length, 'call')}.`;
  });
  const unproven = !proven && calls.length > 0 && placeOf(stack);
  return [
    ...holdings,
    ...queues,
    ...(unproven
      ? ["No stack names its request, so this is the likeliest of those in the server's own code."]
      : []),
  ];
}

function aboutServer({ answering, cpuPct, exit, lostReplies, problems }: Stall): string[] {
  if (exit) return [`The process ${describeExit(exit)}.`, ...lostReplies];
  return [
    ...lostReplies,
    ...(answering === undefined
      ? []
      : [`A liveness request was ${answering ? '' : 'not '}answered during the stall.`]),
    ...(cpuPct === undefined ? [] : [`The server's processes used ${Math.round(cpuPct)}% of a core.`]),
    ...problems.map((problem) => `A stack probe failed: ${problem}`),
  ];
}

function mergeIdentical(stacks: readonly Stack[]): Stack[] {
  const alike = new Map<string, Stack[]>();
  for (const stack of new Set(stacks)) {
    append(alike, JSON.stringify([stack.pid, stack.activity, stack.frames, stack.waits_for?.name]), stack);
  }
  return [...alike.values()].map((group) => ({
    ...(group[0] as Stack),
    request_ids: [...new Set(group.flatMap(({ request_ids }) => request_ids))],
    count: group.reduce((sum, { count }) => sum + count, 0),
  }));
}
