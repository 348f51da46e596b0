import type { Frame, Trace } from './reports.ts';

/** How a promise came to be, which the top of its stack tells. */
type Kind = 'async-call' | 'await' | 'then' | 'combinator' | 'generator-step' | 'constructed' | 'other';

export type PromiseNode = Trace['promises'][number] & {
  kind: Kind;
  /** Where it was made, innermost first, without V8's own functions. */
  frames: Frame[];
  waitsFor: PromiseNode[];
  waiters: PromiseNode[];
  /** What it waits for was made while the trace was off. */
  lost: boolean;
  /** For a turn in a lock that is a chain of promises: the turn that has the lock. */
  currentTurn?: PromiseNode;
};

const KIND_BY_BUILTIN: Record<string, Kind> = {
  Promise: 'constructed',
  all: 'combinator',
  allSettled: 'combinator',
  any: 'combinator',
  race: 'combinator',
  next: 'generator-step',
  return: 'generator-step',
  throw: 'generator-step',
};

/** Enough callers to tell two calls apart, and few enough to survive a stack's cut. */
const KEY_DEPTH = 5;

export function sameFunction(a: Frame, b: Frame): boolean {
  return a.file === b.file && a.start?.line === b.start?.line && a.start?.column === b.start?.column;
}

export function samePosition(a: Frame, b: Frame): boolean {
  return a.file === b.file && a.line === b.line && a.column === b.column;
}

/** Links each pending promise to those that it waits for. */
export function buildGraph(trace: Trace): PromiseNode[] {
  const sites = trace.stacks.map(describeSite);
  const siteOf = (index: number): Site => sites[index] ?? describeSite([]);
  const nodes = trace.promises.map((promise): PromiseNode => {
    const { frames, top } = siteOf(promise.stack);
    return { ...promise, kind: kindOf(top, promise.derived), frames, waitsFor: [], waiters: [], lost: false };
  });

  const byId = new Map(nodes.map((node) => [node.id, node]));
  for (const node of nodes.filter(({ parent }) => parent !== undefined)) {
    const parent = byId.get(node.parent ?? 0);
    if (parent) link(node, parent);
    else node.lost = true;
  }
  linkByStack(nodes, siteOf);
  markTurns(nodes);
  if (trace.hasGap) bridgeGap(nodes);
  return nodes;
}

function kindOf(top: Frame | undefined, derived: boolean): Kind {
  if (!top) return 'other';
  if (top.file) return derived ? 'await' : 'async-call';
  return derived ? 'then' : (KIND_BY_BUILTIN[top.name] ?? 'other');
}

function link(waiter: PromiseNode, awaited: PromiseNode): void {
  waiter.waitsFor.push(awaited);
  awaited.waiters.push(waiter);
}

interface Site {
  top: Frame | undefined;
  frames: Frame[];
  /** `keys[n]` stands for the stack without its innermost n frames. */
  keys: string[];
  /** Stands for one call of the innermost function, wherever in it. */
  callKey: string;
}

function describeSite(stack: Frame[]): Site {
  const [top] = stack;
  const positions = stack.map(({ file, name, line, column }) => (file ? `${file}:${line}:${column}` : name));
  const keys = [0, 1, 2, 3, 4].map((skip) => positions.slice(skip, skip + KEY_DEPTH).join());
  const callKey = `${top?.file}@${top?.start?.line}:${top?.start?.column},${keys[1]}`;
  return { top, frames: stack.filter(({ file }) => file), keys, callKey };
}

/**
 * V8 does not say which call an `await` is part of, nor what a combinator or an executor waits for. But each
 * is made straight after its owner, under the same callers.
 */
function linkByStack(nodes: PromiseNode[], siteOf: (index: number) => Site): void {
  const owners = new Map<string, PromiseNode[]>();
  const latest = (key: string | undefined): PromiseNode | undefined => owners.get(key ?? '')?.at(-1);
  const remember = (key: string, node: PromiseNode): void => {
    owners.set(key, owners.get(key) ?? []);
    owners.get(key)?.push(node);
  };

  for (const node of nodes.toSorted((a, b) => a.origin.id - b.origin.id)) {
    const { top, keys, callKey } = siteOf(node.origin.stack);
    if (node.kind === 'await' && !node.ran) {
      const calls = owners.get(callKey) ?? [];
      // `await import()` makes a promise that looks like a call of the function that it is in.
      const index = calls.findLastIndex(({ frames: [start] }) => start && top && !samePosition(start, top));
      const generator = owners.get(keys[1] ?? '');
      const owner =
        index >= 0
          ? calls.splice(index, 1)[0]
          : latest(keys[1])?.kind === 'generator-step' && generator?.pop();
      if (owner) link(owner, node);
    } else if (node.kind === 'then') {
      // In an executor, or one call below it, as in an async function that was compiled to `then` calls.
      const depths = node.frames[0]?.name === 'asyncGeneratorStep' ? [4] : [2, 3];
      const executor = depths
        .map((depth) => latest(keys[depth]))
        .find((owner) => owner?.kind === 'constructed');
      const owner = latest(keys[1])?.kind === 'combinator' ? latest(keys[1]) : executor;
      if (owner && !owner.ran && (owner.run === node.run || node.turns > 0)) link(owner, node);
    } else if (node.kind === 'async-call') {
      const asyncExecutor = latest(keys[1]);
      if (asyncExecutor?.kind === 'constructed' && !asyncExecutor.ran && asyncExecutor.run === node.run) {
        link(asyncExecutor, node);
      }
      if (!node.ran) remember(callKey, node);
    } else if (node.kind !== 'other') {
      remember(keys[0] ?? '', node);
    }
  }
}

/** In such a lock, each caller makes a promise for the next, and then waits for the last one made on that line. */
function markTurns(nodes: PromiseNode[]): void {
  let made: PromiseNode | undefined;
  for (const node of nodes) {
    if (node.kind === 'constructed') made = node;
    const [previous] = node.waitsFor;
    if (!node.derived || !previous || made?.run !== node.run || previous.id >= made.id) continue;
    const [here, there] = [made.frames[0], previous.frames[0]];
    const waitsThere = node.frames.slice(0, 2).some((frame) => here && sameFunction(frame, here));
    if (!here || !there || !waitsThere || !samePosition(here, there)) continue;
    previous.currentTurn ??= previous;
    made.currentTurn = previous.currentTurn;
  }
}

/** A call whose `await` was missed is still where its function was seen to wait after the gap, if it was. */
function bridgeGap(nodes: PromiseNode[]): void {
  const looping = nodes.filter(
    ({ kind, turns, waiters }) => kind === 'await' && turns > 0 && !waiters.length,
  );
  for (const node of nodes) {
    const [start] = node.frames;
    if (!start || node.waitsFor.length > 0 || node.kind === 'constructed' || node.kind === 'other') continue;
    const resumed = looping.find(({ frames: [top] }) => top && sameFunction(top, start));
    if (resumed && node.kind === 'async-call') link(node, resumed);
    else node.lost = true;
  }
}
