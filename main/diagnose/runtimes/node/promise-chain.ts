import type { Locator, Place } from './locator.ts';
import { type PromiseNode, sameFunction, samePosition } from './promise-graph.ts';
import type { Frame } from './reports.ts';

/** Promises that each wait for the next. The last waits for none that we know, or for an earlier one. */
export interface Chain {
  nodes: PromiseNode[];
  leaf: PromiseNode;
  inCycle: boolean;
}

const MAX_CHAINS = 8;

/** In both official SDKs this method calls a request's handler. Minifiers leave the names of methods alone. */
export const isDispatch = ({ name }: Frame): boolean => name === '_onrequest';

/** One chain for each promise that `root` ends up waiting for. */
export function chainsFrom(root: PromiseNode): Chain[] {
  const chains: Chain[] = [];
  const path: PromiseNode[] = [];
  const seen = new Set<PromiseNode>();
  const todo = [{ node: root, depth: 0 }];
  for (let step = todo.pop(); step && chains.length < MAX_CHAINS; step = todo.pop()) {
    const { node, depth } = step;
    path.length = depth;
    if (seen.has(node)) {
      if (path.includes(node)) chains.push({ nodes: [...path], leaf: node, inCycle: true });
      continue;
    }
    seen.add(node);
    path.push(node);
    if (node.waitsFor.length === 0) chains.push({ nodes: [...path], leaf: node, inCycle: false });
    for (const next of node.waitsFor.toReversed()) todo.push({ node: next, depth: depth + 1 });
  }
  return chains;
}

/** The stack that a chain would have if each wait were a call, innermost first. */
export function logicalStack({ nodes, leaf }: Chain, locator: Locator): Place[] {
  const frames: Frame[] = [];
  /** Starts of async functions that returned a promise, on a line that no stack has shown. */
  const returned = new Set<Frame>();
  /** The promise that gave the innermost frame so far. */
  let anchor: PromiseNode | undefined;

  nodes.forEach((node, index) => {
    const [top] = node.frames;
    if (!top) return;
    const outer = frames.at(-1);
    const previous = nodes[index - 1];
    const handedIn = makerAmongCallers(node, nodes.slice(0, index), frames);
    if (node.kind === 'await' && previous?.kind === 'async-call' && !previous.ran) {
      frames.splice(-1, 1, top);
    } else if (!outer || !anchor) {
      const dispatch = node.frames.findIndex(isDispatch);
      frames.push(...node.frames.slice(0, dispatch < 0 ? undefined : dispatch + 1).reverse());
    } else if (handedIn >= 0) {
      const joint = node.frames.findIndex(
        (frame) => frames[handedIn] && sameFunction(frame, frames[handedIn]),
      );
      frames.splice(handedIn, frames.length, ...node.frames.slice(0, joint + 1).reverse());
    } else {
      const skip = node.kind === 'async-call' || node.kind === 'await' ? 1 : 0;
      const joint = node.frames.findIndex((frame, depth) => depth >= skip && sameFunction(frame, outer));
      const caller = node.frames[joint];
      if (caller && (skip > 0 || madeRightThere(node, joint, anchor, outer))) {
        if (anchor.kind !== 'await' || (joint === 0 && node.kind === 'constructed'))
          frames.splice(-1, 1, caller);
        frames.push(...node.frames.slice(0, joint).reverse());
      } else if (!caller && anchor.kind === 'then' && anchor.parent === node.id && anchor.run === node.run) {
        // In a compiled async function, a helper calls `then` on what the function has just yielded.
        const helper = anchor.frames[1];
        const depth = node.frames.findIndex((frame) => helper && sameFunction(frame, helper));
        frames.push(...node.frames.slice(0, Math.max(depth, 0)).reverse());
      } else if (!caller && nodes.slice(Math.max(index - 2, 0), index).some(({ id }) => id === node.run)) {
        // A `then` callback made it, so its whole stack is new.
        frames.push(...node.frames.toReversed());
      } else if (skip > 0 || previous?.kind === 'constructed') {
        frames.push(top);
      } else {
        return;
      }
    }
    if (node.kind === 'async-call' && node.ran) returned.add(top);
    if (frames.at(-1) !== outer || node.kind === 'await') anchor = node;
  });

  const places = frames
    .filter((frame, index) => frame !== frames[index - 1])
    .map((frame) => (returned.has(frame) ? locator.locateReturn(frame) : locator.locate(frame)))
    .reverse();
  // A plain function that returns a promise from elsewhere leaves no frame, so its making is all there is.
  return places.some(({ own }) => own)
    ? places
    : [...leaf.frames.map((frame) => locator.locate(frame)), ...places];
}

/** The index of the frame that made a promise and handed it to the innermost one, as to a timeout helper, or -1. */
function makerAmongCallers(node: PromiseNode, waiters: PromiseNode[], frames: Frame[]): number {
  const index = frames.findLastIndex((frame) => node.frames.some((other) => sameFunction(frame, other)));
  const maker = frames[index];
  if (!maker || index === frames.length - 1) return -1;
  const isArgument =
    waiters.at(-1)?.kind === 'await' &&
    waiters.at(-2)?.run === node.run &&
    node.frames.some((frame) => sameFunction(frame, maker) && frame.line === maker.line);
  return isArgument || endsInWrapper(waiters) ? index : -1;
}

/** Whether the next promise is an input of a combinator, or of a `new Promise` that passes its result on. */
function endsInWrapper(waiters: PromiseNode[]): boolean {
  const wrapper = waiters.findLast(({ kind, ran }) => kind !== 'then' || ran)?.kind;
  return waiters.at(-1)?.kind === 'then' && (wrapper === 'combinator' || wrapper === 'constructed');
}

/** Whether the waiting code made this promise in order to wait for it, rather than finding it somewhere. */
function madeRightThere(node: PromiseNode, joint: number, anchor: PromiseNode, outer: Frame): boolean {
  if (anchor.kind === 'async-call') return true;
  if (anchor.kind !== 'await' || anchor.parent !== node.id) return node.run === anchor.run;
  // V8 puts an `await` at the last call in its operand.
  const caller = node.frames[joint];
  if (caller && samePosition(caller, outer)) return true;
  return (joint === 0 || node.kind !== 'constructed') && node.waiters.some(({ run }) => run === node.run);
}
