import { hintWithoutPlace } from '../hang-hints.ts';
import { placeOf } from '../stack-graph.ts';
import { type State, stuck, where } from './state.ts';

export const busyLoop: State = {
  kind: 'busy-loop',
  explain({ group, stall }) {
    const { stack, proven } = group;
    // The tree's CPU may be a child's or another thread's, so a stack that is known to wait outranks it.
    const waits = stack && (proven || stack.waits_for?.kind === 'child-process');
    if (stack?.activity !== 'spinning' && (!stall.busy || waits)) return undefined;
    return {
      summary: `${stuck(group)} while the server spins${where(stack)}.`,
      hint: placeOf(stack)
        ? 'Check what should end this loop. If it waits for other code, await that code instead of polling. If the line runs a regular expression, look for nested repeats.'
        : hintWithoutPlace(stall, 'a loop whose condition never changes'),
    };
  },
};
