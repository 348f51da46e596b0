import type { Location, StackFrame, Wait } from '../../../../shared/stacks.ts';
import { linesUpFrom, type Sources } from '../thread-dumps/sources.ts';
import type { Thread } from '../thread-dumps/threads.ts';
import type { JavaThread } from './dump.ts';

const AWAITED =
  /synchronized\s*\(\s*([\w.]+)\s*\)|([\w.]+)\.(?:lock|lockInterruptibly|acquire|await|wait|get|join|take|put|waitFor)\(/;

/** Gives each thread's locks the names that they have in the source. */
export function withLocks(
  dumped: JavaThread[],
  resolveFrame: (frame: Location) => StackFrame,
  sources: Sources,
): Thread[] {
  const threads = dumped.map(({ synchronizers, ...thread }) => {
    const frames = thread.frames.map(resolveFrame);
    const [top] = frames;
    if (top && thread.waitsFor?.kind === 'lock') {
      top.line -= linesPastMonitor(top, thread.frames[0]?.monitors ?? [], sources);
    }
    const place = frames.find(({ own }) => own);
    const [statement = ''] = place ? linesUpFrom(place, sources) : [];
    const waitsFor = thread.waitsFor && {
      ...thread.waitsFor,
      name: AWAITED.exec(statement)?.slice(1).find(Boolean),
    };
    const held = new Set([...thread.frames.flatMap(({ monitors }) => monitors), ...synchronizers]);
    return { ...thread, frames, waitsFor, held };
  });
  // Only a lock that some thread waits for matters. The JDK's streams hold many others.
  const wanted = new Map<string | undefined, Wait>(
    threads.flatMap(({ waitsFor }) => (waitsFor?.kind === 'lock' ? [[waitsFor.id, waitsFor]] : [])),
  );
  return threads.map(({ held, ...thread }) => ({
    ...thread,
    holds: [...held].flatMap((id) => wanted.get(id) ?? []),
  }));
}

/** The JVM places a thread that waits for a monitor at the first statement inside the block. */
function linesPastMonitor(frame: StackFrame, entered: string[], sources: Sources): number {
  const [statement = '', ...above] = linesUpFrom(frame, sources);
  // It is already inside the block above, so this one is the one that it waits for.
  if (entered.length > 0 && /\bsynchronized\b/.test(statement)) return 0;
  const index = above.findIndex((line) => !/^\s*(\/\/|try\s*\{|$)/.test(line));
  return /\bsynchronized\b[^}]*$/.test(above[index] ?? '') ? index + 1 : 0;
}
