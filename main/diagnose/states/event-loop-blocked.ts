import { describeWaiting } from '../describe-stack.ts';
import { hintForWait, hintWithoutPlace } from '../hang-hints.ts';
import { mayHoldEventLoop, placeOf } from '../stack-graph.ts';
import { type State, stuck, where } from './state.ts';

export const eventLoopBlocked: State = {
  kind: 'event-loop-blocked',
  explain({ group, graph, stall }) {
    const { stack } = group;
    // From afar, a blocked loop, a spinning one and a dead network look the same.
    if (stall.answering || !stall.watched) return undefined;
    if (!stack && (stall.answering === undefined || stall.lostReplies.length > 0)) return undefined;
    const blocked = `${stuck(group)} because the whole server is blocked`;
    if (!stack || !placeOf(stack)) {
      return {
        summary: `${blocked}.`,
        hint: hintWithoutPlace(stall, 'a blocking call in the code that reads requests'),
      };
    }
    const place = `${where(stack)}${describeWaiting(stack, graph)}`;
    const holdsLoop = mayHoldEventLoop(stack);
    return {
      summary: holdsLoop
        ? `${blocked}${place}.`
        : `${stuck(group)}${place}, and the server reads no more requests.`,
      hint: hintForWait(stack, graph, holdsLoop),
    };
  },
};
