import { DEFERRED_HELPER, SLEEP_HELPER, TIMEOUT_HELPER, withoutHelper } from './helpers.ts';
import type { Locator, Place } from './locator.ts';
import { type Chain, chainsFrom, logicalStack } from './promise-chain.ts';
import type { PromiseNode } from './promise-graph.ts';
import type { ThreadStack } from './thread-stacks.ts';
import { describeWaits, waitsForWorker } from './waits.ts';

/** A wait younger than this is passing, and a function that has resumed more often is a loop. */
const STALLED_MS = 250;
const LOOP_TURNS = 3;

const ABORT_PROMISE = /\bPromise(<.*>)?\(\s*\(_\w*,.*['"]abort['"]/;

export interface Surroundings {
  locator: Locator;
  /** The event loop hardly rests. */
  busy: boolean;
  threads: ThreadStack[];
}

/** One thing that a promise waits for, and the way to it. */
export interface Branch {
  chain: Chain;
  stack: ThreadStack;
}

export function branchesOf(root: PromiseNode, surroundings: Surroundings): Branch[] {
  const branches = chainsFrom(root)
    .filter(({ leaf }) => !leaf.lost)
    .map((chain) => ({ chain, stack: stackOf(chain, surroundings) }));
  // In a race with a timeout or a cancellation, the work is what matters.
  const isLimit = (branch: Branch): boolean => {
    const [maker] = branch.chain.leaf.frames;
    return isSleep(branch) || (maker !== undefined && ABORT_PROMISE.test(surroundings.locator.textAt(maker)));
  };
  return branches.sort((a, b) => Number(isLimit(a)) - Number(isLimit(b)));
}

export function isSleep({ stack }: Branch): boolean {
  return stack.waits_for?.kind === 'sleep';
}

export function hasOwnCode({ stack }: Branch): boolean {
  return stack.places.some(({ own }) => own);
}

export function isStalled({ leaf }: Chain): boolean {
  return leaf.ageMs >= STALLED_MS;
}

export function isLooping(chain: Chain): boolean {
  return !isStalled(chain) && chain.nodes.some(({ turns }) => turns >= LOOP_TURNS);
}

/**
 * A queue runs a job apart from the promise that it gave for it. Where the function that a call handed in is
 * itself stuck, the call's stack continues into it.
 */
export function intoQueuedJob({ chain, stack }: Branch, background: Branch[]): ThreadStack {
  if (chain.leaf.kind !== 'constructed' || stack.waits_for?.kind !== 'promise') return stack;
  // The innermost frame is the queue's own `new Promise`.
  const callers = stack.places.slice(1).filter(({ own }) => own);
  const handedIn = (job: Place): boolean =>
    job.own &&
    callers.slice(0, 2).some(({ file, line, statement, statementEnd }) => {
      const argumentNames = statement.slice(statement.indexOf('(')).split(/[^\w$]+/);
      const inline = job.file === file && job.line > line && job.line <= statementEnd;
      return inline || argumentNames.includes(job.function);
    });
  // A promise that nothing waits for is no job.
  const running = background.filter((other) => other.chain.nodes.length > 1 && isStalled(other.chain));
  const job = running.find((other) => other.stack.places.some(handedIn));
  return job ? { ...job.stack, places: [...job.stack.places, ...stack.places] } : stack;
}

function stackOf(chain: Chain, { locator, busy, threads }: Surroundings): ThreadStack {
  const places = [DEFERRED_HELPER, TIMEOUT_HELPER].reduce(withoutHelper, logicalStack(chain, locator));
  const worker = threads.find(({ on_event_loop }) => !on_event_loop);
  if (worker && waitsForWorker(chain, places)) return { ...worker, places: [...worker.places, ...places] };

  const waits = describeWaits(chain, places, locator);
  const reschedules = /\b(setImmediate|nextTick)\(/.test(places[0]?.statement ?? '');
  return {
    name: 'background',
    activity: busy && (isLooping(chain) || reschedules) ? 'spinning' : 'awaiting',
    places: waits.waits_for?.kind === 'sleep' ? withoutSleepHelper(places, chain) : places,
    in_cycle: chain.inCycle,
    ...waits,
  };
}

/** A plain function that only makes a timer's promise is a `sleep`, whatever its name. */
function withoutSleepHelper(places: Place[], { nodes, leaf }: Chain): Place[] {
  const [helper, ...callers] = places;
  if (!helper?.own || !callers.some(({ own }) => own)) return places;
  const awaitedIn = nodes.findLast(({ kind }) => kind === 'await')?.frames[0];
  const isPlainFunction = awaitedIn !== undefined && awaitedIn.name !== leaf.frames[0]?.name;
  return isPlainFunction ? callers : withoutHelper(places, SLEEP_HELPER);
}
