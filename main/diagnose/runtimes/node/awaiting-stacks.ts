import {
  type Branch,
  branchesOf,
  hasOwnCode,
  intoQueuedJob,
  isLooping,
  isSleep,
  isStalled,
  type Surroundings,
} from './branches.ts';
import { isModuleStart } from './locator.ts';
import { lockOfTurn } from './locks.ts';
import { isDispatch } from './promise-chain.ts';
import { buildGraph, type PromiseNode } from './promise-graph.ts';
import type { Trace } from './reports.ts';
import type { ThreadStack } from './thread-stacks.ts';

const MAX_BACKGROUND_ROOTS = 100;

export interface Found {
  stacks: ThreadStack[];
  /** A full trace could place more. */
  incomplete: boolean;
}

/** A stack for each thing that each request waits for. What the server does in the background is `idle`. */
export function awaitingStacks(trace: Trace, surroundings: Surroundings): Found {
  const nodes = buildGraph(trace);
  const requests = [...rootsByRequest(nodes)].map(([id, roots]) => ({
    id,
    branches: servingBranches(roots, surroundings),
  }));
  const serving = new Set(requests.flatMap(({ branches }) => branches.map(({ chain }) => chain.nodes[0])));
  const background = nodes
    .filter((node) => node.waiters.length === 0 && !serving.has(node) && !isDispatched(node))
    .slice(0, MAX_BACKGROUND_ROOTS)
    .flatMap((root) => branchesOf(root, surroundings))
    .filter(hasOwnCode);

  const currentTurns = nodes.filter((node) => node.currentTurn === node);
  const awaitedIds = new Set(
    requests.flatMap(({ branches }) => branches.map(({ stack }) => stack.waits_for?.id)),
  );
  const served = requests.flatMap(({ id, branches }) =>
    branches.map((branch) => {
      const { holds = [], ...stack } = intoQueuedJob(branch, background);
      const turns = currentTurns.filter(({ request }) => request === id).map(lockOfTurn);
      const unnamed = turns.filter((lock) => awaitedIds.has(lock.id));
      return { ...stack, name: `request ${id}`, request_ids: [id], holds: [...holds, ...unnamed] };
    }),
  );
  const culprit = served.length === 0 && !trace.hasGap ? likeliestCulprit(background, trace) : undefined;
  const others = background.map(
    (branch): ThreadStack => (branch === culprit ? branch.stack : { ...branch.stack, activity: 'idle' }),
  );
  const placedAll = served.length > 0 && requests.every(({ branches }) => branches.some(hasOwnCode));
  return { stacks: [...served, ...others], incomplete: trace.hasGap || !placedAll };
}

/** For each request, oldest first, its promises that no other promise of its own waits for. */
function rootsByRequest(nodes: PromiseNode[]): Map<string | number, PromiseNode[]> {
  const roots = new Map<string | number, PromiseNode[]>();
  for (const node of nodes) {
    const { request, waiters } = node;
    if (request === undefined || waiters.some((waiter) => waiter.request === request)) continue;
    if (readsNextMessage(node)) continue;
    roots.set(request, roots.get(request) ?? []);
    roots.get(request)?.push(node);
  }
  return roots;
}

/** A `for await` over the server's input goes on under the last request that it read. */
function readsNextMessage({ kind, waitsFor: [awaited] }: PromiseNode): boolean {
  return kind === 'await' && (awaited?.kind === 'generator-step' || awaited?.frames[0]?.name === 'next');
}

function isDispatched({ kind, frames }: PromiseNode): boolean {
  return kind === 'then' && frames.slice(0, 3).some(isDispatch);
}

/** A handler may also start work that it does not wait for, and that comes later than the handler itself. */
function servingBranches(roots: PromiseNode[], surroundings: Surroundings): Branch[] {
  const dispatched = roots.find(isDispatched);
  if (dispatched) return branchesOf(dispatched, surroundings);
  for (const root of roots) {
    const branches = branchesOf(root, surroundings);
    if (branches.some(hasOwnCode)) return branches;
  }
  return [];
}

/** With no request to follow: a top-level await at start-up, or else the latest wait that makes no progress. */
function likeliestCulprit(branches: Branch[], { armedAfter }: Trace): Branch | undefined {
  if (armedAfter !== undefined) {
    const beganWithCalls = (root?: PromiseNode): boolean =>
      root?.kind !== 'await' && (root?.id ?? 0) > armedAfter;
    return branches.findLast(({ chain }) => beganWithCalls(chain.nodes[0]) && isStalled(chain));
  }
  const isTopLevelAwait = ({ kind, frames: [top] }: PromiseNode): boolean =>
    kind === 'await' && !top?.name && isModuleStart(top?.start);
  return (
    branches.find(({ chain }) => chain.nodes.some(isTopLevelAwait)) ??
    branches.findLast((branch) => !isSleep(branch) && !isLooping(branch.chain)) ??
    branches.at(-1)
  );
}
