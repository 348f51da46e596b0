import type { Stack } from '../../../../shared/stacks.ts';
import { SLEEP_HELPER, withoutHelper } from './helpers.ts';
import type { Locator, Place } from './locator.ts';
import { parseStack } from './printed-stack.ts';
import { sameFunction } from './promise-graph.ts';
import type { Frame, SyncCall, Thread } from './reports.ts';
import { argumentCount, LOOP_HEAD } from './source-text.ts';

const REGEXP_METHOD = /^(test|exec|\[Symbol\.\w+\]|match|matchAll|next|replace|replaceAll|search|split)$/;

/** A stack whose frames still have their source text, and whose other fields may be left to their defaults. */
export type ThreadStack = Pick<Stack, 'name' | 'activity'> &
  Partial<Pick<Stack, 'on_event_loop' | 'request_ids' | 'waits_for' | 'holds' | 'in_cycle'>> & {
    places: Place[];
  };

export function syncCallStack({ kind, name, stack }: SyncCall, locator: Locator): ThreadStack {
  const places = parseStack(stack).map((frame) => locator.locate(frame));
  const waits_for = kind === 'computation' ? undefined : { kind, name };
  return { name: 'main', activity: 'blocked', on_event_loop: true, places, waits_for };
}

/** Where a thread stays: the deepest function that all of its samples share. */
export function threadStack({ name, main, samples }: Thread, locator: Locator): ThreadStack | undefined {
  const running = samples
    // Whether Node's own frames lie below a callback depends on what started it.
    .map((frames) => frames.filter(isScript))
    .filter((frames) => frames.length > 0);
  // A worker that runs a job now and then is not stuck.
  if (running.length === 0 || (!main && running.length < samples.length / 2)) return undefined;
  const inOwnCode = running.filter((frames) => frames.some((frame) => locator.locate(frame).own));
  const telling = inOwnCode.length > 0 ? inOwnCode : running;

  const shared = sharedFrames(telling);
  // Callbacks that schedule one another share no own frame, and some of them show no callers.
  const fullest = telling.reduce((best, frames) => (frames.length > best.length ? frames : best));
  const frames = shared.some((frame) => locator.locate(frame).own) ? shared : fullest;
  const shareIn = (builtin: RegExp): number =>
    samples.filter(([top]) => top?.file === '' && builtin.test(top.name)).length / samples.length;
  if (shareIn(/^wait$/) > 1 / 3) {
    const waiting = samples.find(([top]) => top?.name === 'wait' && top.file === '') ?? [];
    return {
      name,
      on_event_loop: main,
      activity: 'blocked',
      ...atomicWait(waiting.filter(isScript), locator),
    };
  }
  const places =
    shareIn(REGEXP_METHOD) < 1 ? fromLoop(frames, locator) : frames.map((frame) => locator.locate(frame));
  return { name, on_event_loop: main, activity: 'spinning', places };
}

/** A stack that begins at its loop's head. A function with no loop that is caught at an `await` only passes. */
function fromLoop(frames: Frame[], locator: Locator): Place[] {
  const isInLoop = (frame: Frame): boolean => LOOP_HEAD.test(locator.locateLoop(frame).statement);
  const passes = frames[0] && /\bawait\b/.test(locator.locate(frames[0]).code.at(-1) ?? '');
  return frames
    .slice(passes ? Math.max(frames.findIndex(isInLoop), 0) : 0)
    .map((frame, depth) => (depth === 0 ? locator.locateLoop(frame) : locator.locate(frame)));
}

/** With a timeout, `Atomics.wait` is how a thread sleeps, and the caller of a `sleep` helper is the place. */
function atomicWait(frames: Frame[], locator: Locator): Pick<ThreadStack, 'places' | 'waits_for'> {
  const places = frames.map((frame) => locator.locate(frame));
  const sleeps = frames[0] && argumentCount(locator.textAt(frames[0]), 'wait') > 3;
  return {
    places: sleeps ? withoutHelper(places, SLEEP_HELPER) : places,
    waits_for: { kind: sleeps ? 'sleep' : 'lock', name: 'Atomics.wait' },
  };
}

/** The frames common to all samples, counted from the outermost, each at the line seen most often. */
function sharedFrames(samples: Frame[][]): Frame[] {
  const shared: Frame[] = [];
  for (let depth = 1; ; depth++) {
    const level = samples.flatMap((frames) => frames.at(-depth) ?? []);
    const [first] = level;
    if (!first || level.length < samples.length || !level.every((frame) => sameFunction(frame, first))) break;
    // A function is often caught at its entry, which is no part of its loop.
    const votes = (frame: Frame): number =>
      level.filter(({ line, start }) => line === frame.line && line !== start?.line).length;
    shared.unshift(level.toSorted((a, b) => votes(b) - votes(a) || a.line - b.line)[0] ?? first);
  }
  return shared;
}

function isScript({ file }: Frame): boolean {
  return file !== '' && !file.startsWith('node:');
}
