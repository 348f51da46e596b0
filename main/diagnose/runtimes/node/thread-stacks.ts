import type { Stack } from '../../../../shared/stacks.ts';
import type { Locator, Place } from './locator.ts';
import { parseStack } from './printed-stack.ts';
import { sameFunction } from './promise-graph.ts';
import type { Frame, SyncCall, Thread } from './reports.ts';

/** A stack whose frames still have their source text, and whose other fields may be left to their defaults. */
export type ThreadStack = Pick<Stack, 'name' | 'activity'> &
  Partial<Pick<Stack, 'on_event_loop' | 'request_ids' | 'waits_for' | 'in_cycle'>> & { places: Place[] };

export function syncCallStack({ kind, name, stack }: SyncCall, locator: Locator): ThreadStack {
  const places = parseStack(stack).map((frame) => locator.locate(frame));
  return { name: 'main', activity: 'blocked', on_event_loop: true, places, waits_for: { kind, name } };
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
  const stack = { name, on_event_loop: main, places: frames.map((frame) => locator.locate(frame)) };
  const waiting = samples.filter(([top]) => top?.file === '' && top.name === 'wait');
  return waiting.length > samples.length / 3
    ? { ...stack, activity: 'blocked', waits_for: { kind: 'lock', name: 'Atomics.wait' } }
    : { ...stack, activity: 'spinning' };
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
