import type { Stack } from '../../shared/stacks.ts';
import { countOf } from '../../shared/wording.ts';
import { describeExit } from '../client/process/server-process.ts';
import { describePlace, describeWait } from './describe-stack.ts';
import type { CallGroup } from './group-calls.ts';
import type { HangState } from './hang-state.ts';
import { mayHoldEventLoop, placeOf, type StackGraph } from './stack-graph.ts';
import type { Stall } from './stall.ts';

export function hangSummary(
  state: HangState,
  { stack, calls }: CallGroup,
  graph: StackGraph,
  stall: Stall,
): string {
  const place = placeOf(stack);
  const where = place ? ` in ${describePlace(place)}` : '';
  const waiting = stack && place ? describeWaiting(stack, graph) : '';
  const subject = calls.length === 0 ? 'Start-up' : countOf(calls.length, 'call');
  const stuck = `${subject} ${calls.length > 1 ? 'are' : 'is'} stuck`;
  switch (state) {
    case 'crashed': {
      const loss = calls.length === 0 ? 'before it was ready' : `and ${subject} got no reply`;
      return `The server ${stall.exit ? describeExit(stall.exit) : 'died'}${where} ${loss}.`;
    }
    case 'busy-loop':
      return `${stuck} while the server spins${where}.`;
    case 'event-loop-blocked':
      return stack && place && !mayHoldEventLoop(stack)
        ? `${stuck}${where}${waiting}, and the server reads no more requests.`
        : `${stuck} because the whole server is blocked${where}${waiting}.`;
    case 'handler-stuck':
      return place ? `${stuck}${where}${waiting}.` : `${stuck}, while the server answers other requests.`;
    case 'unexplained-hang':
      return `${subject} got no reply, and the evidence does not say why.`;
  }
}

function describeWaiting(stack: Stack, graph: StackGraph): string {
  const wait = stack.waits_for && describeWait(stack.waits_for, stack.runtime);
  if (graph.waitsForOwnLock(stack)) return `, waiting for ${wait}, which the same call holds`;
  if (graph.inCycle(stack)) return `, waiting ${wait ? `for ${wait} ` : ''}in a cycle`;
  return wait ? `, waiting for ${wait}` : '';
}
