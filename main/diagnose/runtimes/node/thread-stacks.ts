import type { Stack } from '../../../../shared/stacks.ts';
import { SLEEP_HELPER, withoutHelper } from './helpers.ts';
import type { Locator, Place } from './locator.ts';
import { parseStack } from './printed-stack.ts';
import { sameFunction } from './promise-graph.ts';
import type { Frame, SyncCall, Thread } from './reports.ts';
import { argumentCount } from './source-text.ts';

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
  // Callbacks that schedule one another share no own frame.
  const frames = shared.some((frame) => locator.locate(frame).own) ? shared : (telling[0] ?? []);
  const places = frames.map((frame) => locator.locate(frame));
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
  if (frames[0] && shareIn(REGEXP_METHOD) < 1) places[0] = locator.locateLoop(frames[0]);
  return { name, on_event_loop: main, activity: 'spinning', places };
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
