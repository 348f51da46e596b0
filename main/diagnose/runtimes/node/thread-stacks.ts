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
  const inOwnCode = samples.filter((frames) => frames.some((frame) => locator.locate(frame).own));
  // A thread that rests, or runs a timer now and then, is caught as it enters Node's own code.
  const resting = samples.filter((frames) => frames.every(({ file }) => file.startsWith('node:')));
  const telling = inOwnCode.length > 0 ? inOwnCode : samples;
  if (telling.length === 0 || (!main && resting.length > 0)) return undefined;

  const shared = sharedFrames(telling).map((frame) => locator.locate(frame));
  // Callbacks that schedule one another share no own frame.
  const places = shared.some(({ own }) => own)
    ? shared
    : (telling[0] ?? []).map((frame) => locator.locate(frame));
  const waits = telling.filter(([top]) => top && waitsOnAtomics(top, locator)).length > telling.length / 3;
  return waits
    ? {
        name,
        activity: 'blocked',
        on_event_loop: main,
        places,
        waits_for: { kind: 'lock', name: 'Atomics.wait' },
      }
    : { name, activity: 'spinning', on_event_loop: main, places };
}

function waitsOnAtomics(frame: Frame, locator: Locator): boolean {
  return /^[^{]*\bAtomics\.wait\(/.test(locator.textAt(frame));
}

/** The frames common to all samples, counted from the outermost, each at the line seen most often. */
function sharedFrames(samples: Frame[][]): Frame[] {
  const shared: Frame[] = [];
  // Whether Node's own frames lie below a microtask depends on what started it.
  const trimmed = samples.map((frames) => frames.slice(0, frames.findLastIndex(isOutsideNode) + 1));
  for (let depth = 1; ; depth++) {
    const level = trimmed.flatMap((frames) => frames.at(-depth) ?? []);
    const [first] = level;
    if (!first || level.length < samples.length || !level.every((frame) => sameFunction(frame, first))) break;
    const votes = (frame: Frame): number => level.filter(({ line }) => line === frame.line).length;
    shared.unshift(level.toSorted((a, b) => votes(b) - votes(a) || a.line - b.line)[0] ?? first);
  }
  return shared;
}

function isOutsideNode({ file }: Frame): boolean {
  return !file.startsWith('node:');
}
