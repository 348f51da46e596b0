import type { Stack } from '../../../shared/stacks.ts';
import { placeOf } from '../stack-graph.ts';
import { type Scene, type State, stuck, where } from './state.ts';

/** No child can be the reason for these. */
const OWN_WAITS = new Set<unknown>(['lock', 'semaphore']);

export const childHoldsStdin: State = {
  kind: 'child-holds-stdin',
  explain(scene) {
    const { group, graph, stall } = scene;
    const waiter = graph.stacks.find(
      (stack) => stack.waits_for?.kind === 'child-process' && stack.activity !== 'idle' && placeOf(stack),
    );
    const elsewhere = group.stack?.activity === 'spinning' || OWN_WAITS.has(group.stack?.waits_for?.kind);
    const seen = elsewhere && !waiter ? undefined : whatShowsIt(scene, waiter);
    if (!seen) return undefined;
    const stack = waiter ?? stall.children.starts.at(-1)?.stack ?? group.stack;
    return {
      stack,
      summary: `${stuck(group)} because a child process${where(stack)} shares the server's stdin, where the requests arrive.`,
      hint: "The child waits for input there, or takes requests that are meant for the server. Give it its own: stdin=subprocess.DEVNULL in Python, stdio: ['ignore', 'pipe', 'pipe'] in Node.",
      observations: [seen],
    };
  },
};

function whatShowsIt({ group, stall }: Scene, waiter: Stack | undefined): string | undefined {
  const { reading, starts } = stall.children;
  if (reading?.[0]) return `The child ${reading[0]} is reading the server's stdin.`;
  const byTool = starts.filter(({ byCall }) => byCall).map(({ stack }) => placeOf(stack));
  if (byTool.length === 0) return undefined;
  if (!placeOf(group.stack) && !stall.blind && !stall.busy && stall.lostReplies.length === 0)
    return 'A tool started a child with that stdin, and no code of the server is working on these calls.';
  const awaited = placeOf(waiter);
  return !reading &&
    byTool.some((start) => start?.file === awaited?.file && start?.function === awaited?.function)
    ? 'The call waits for a child that it started with that stdin. This system does not show whether the child reads it.'
    : undefined;
}
