import type { Locator, Place } from './locator.ts';
import { type Chain, chainsFrom, isDispatch, logicalStack } from './promise-chain.ts';
import { buildGraph, type PromiseNode } from './promise-graph.ts';
import type { Trace } from './reports.ts';
import type { ThreadStack } from './thread-stacks.ts';
import { describeWait, waitsForWorker } from './waits.ts';

/** A wait younger than this is passing, and a function that has resumed more often is a loop. */
const STALLED_MS = 250;
const LOOP_TURNS = 3;
const MAX_BACKGROUND_ROOTS = 50;

interface Surroundings {
  /** The event loop hardly rests. */
  busy: boolean;
  threads: ThreadStack[];
}

interface Branch {
  chain: Chain;
  stack: ThreadStack;
}

/** A stack for each thing that each request waits for. What the server does in the background is `idle`. */
export function awaitingStacks(
  trace: Trace,
  locator: Locator,
  surroundings: Surroundings,
): { stacks: ThreadStack[]; incomplete: boolean } {
  const nodes = buildGraph(trace);
  const branchesOf = (root: PromiseNode): Branch[] =>
    chainsFrom(root)
      .filter(({ leaf }) => !leaf.lost)
      .map((chain) => ({ chain, stack: stackOf(chain, locator, surroundings) }))
      // In a race with a timeout, the work is what matters.
      .sort((a, b) => Number(isSleep(a)) - Number(isSleep(b)));

  const served: ThreadStack[] = [];
  const reached = new Set<PromiseNode>();
  let incomplete = trace.hasGap;
  for (const [id, roots] of rootsByRequest(nodes)) {
    const branches = servingBranches(roots, branchesOf);
    incomplete ||= !branches.some(hasOwnCode);
    for (const { chain, stack } of branches) {
      served.push({ ...stack, name: `request ${id}`, request_ids: [id] });
      for (const node of chain.nodes) reached.add(node);
    }
  }

  const background = nodes
    .filter((node) => node.waiters.length === 0 && !reached.has(node))
    .filter((node) => !node.frames.some(isDispatch))
    .slice(-MAX_BACKGROUND_ROOTS)
    .flatMap(branchesOf)
    .filter(hasOwnCode);
  const suspect = served.length === 0 && !trace.hasGap ? likeliestCulprit(background, trace) : undefined;
  const others = background.map(({ stack }) =>
    stack === suspect?.stack ? stack : { ...stack, activity: 'idle' as const },
  );
  return { stacks: [...served, ...others], incomplete: incomplete || served.length === 0 };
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

/** A handler may also start work that it does not wait for, and that comes later than the handler itself. */
function servingBranches(roots: PromiseNode[], branchesOf: (root: PromiseNode) => Branch[]): Branch[] {
  const dispatched = roots.find(({ frames, kind }) => kind === 'then' && frames.slice(0, 3).some(isDispatch));
  if (dispatched) return branchesOf(dispatched);
  for (const root of roots) {
    const branches = branchesOf(root);
    if (branches.some(hasOwnCode)) return branches;
  }
  return [];
}

/** With no request to follow, as at start-up: a top-level await, or else the latest wait that makes no progress. */
function likeliestCulprit(branches: Branch[], { armedAfter }: Trace): Branch | undefined {
  const progresses = ({ chain }: Branch): boolean =>
    chain.nodes.some(({ turns }) => turns >= LOOP_TURNS) && chain.leaf.ageMs < STALLED_MS;
  if (armedAfter !== undefined) {
    return branches.findLast(
      ({
        chain: {
          nodes: [root],
          leaf,
        },
      }) => root && root.kind !== 'await' && root.id > armedAfter && leaf.ageMs >= STALLED_MS,
    );
  }
  const holdsUpModule = ({ chain }: Branch): boolean =>
    chain.nodes.some(
      ({ kind, frames: [top] }) =>
        kind === 'await' && !top?.name && top?.start?.line === 1 && top.start.column === 1,
    );
  return (
    branches.find(holdsUpModule) ??
    branches.findLast((branch) => !isSleep(branch) && !progresses(branch)) ??
    branches.at(-1)
  );
}

function stackOf(chain: Chain, locator: Locator, { busy, threads }: Surroundings): ThreadStack {
  const places = logicalStack(chain, locator);
  const worker = threads.find(({ on_event_loop }) => !on_event_loop);
  if (worker && waitsForWorker(chain, places)) return { ...worker, places: [...worker.places, ...places] };

  const wait = describeWait(chain, places, locator);
  const polls = chain.leaf.ageMs < STALLED_MS && chain.nodes.some(({ turns }) => turns >= LOOP_TURNS);
  return {
    name: 'background',
    activity: busy && polls ? 'spinning' : 'awaiting',
    places: wait.kind === 'sleep' ? withoutSleepHelper(places, chain) : places,
    waits_for: wait,
    in_cycle: chain.inCycle,
  };
}

/** Nobody looks for a hang inside `sleep`: the loop that calls it is the place. */
function withoutSleepHelper(places: Place[], { nodes, leaf }: Chain): Place[] {
  const [helper, ...callers] = places;
  if (!helper?.own || !callers.some(({ own }) => own)) return places;
  const awaitedIn = nodes.findLast(({ kind }) => kind === 'await')?.frames[0];
  const isPlainFunction = awaitedIn !== undefined && awaitedIn.name !== leaf.frames[0]?.name;
  return isPlainFunction || /^(sleep|delay|wait|pause|tick)$/.test(helper.function) ? callers : places;
}

function isSleep({ stack }: Branch): boolean {
  return stack.waits_for?.kind === 'sleep';
}

function hasOwnCode({ stack }: Branch): boolean {
  return stack.places.some(({ own }) => own);
}
