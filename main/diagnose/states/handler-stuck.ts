import { describeWaiting } from '../describe-stack.ts';
import { hintForWait, hintWithoutPlace } from '../hang-hints.ts';
import { placeOf } from '../stack-graph.ts';
import { type State, stuck, where } from './state.ts';

export const handlerStuck: State = {
  kind: 'handler-stuck',
  explain({ group, graph, stall }) {
    const { stack } = group;
    if (!stack && stall.lostReplies.length > 0) return undefined;
    if (!(stall.answering ?? stack?.activity === 'awaiting')) return undefined;
    return stack && placeOf(stack)
      ? {
          summary: `${stuck(group)}${where(stack)}${describeWaiting(stack, graph)}.`,
          hint: hintForWait(stack, graph, false),
        }
      : {
          summary: `${stuck(group)}, while the server answers other requests.`,
          hint: hintWithoutPlace(stall),
        };
  },
};
