import type { StackFrame, Wait } from '../../../../shared/stacks.ts';
import { linesUpFrom, type Sources } from '../thread-dumps/sources.ts';
import type { Thread } from '../thread-dumps/threads.ts';

const AWAITED =
  /([\w.]+)\.(?:R?Lock|Wait)\(\)|^\s*([\w.]+) <- |<-\s*([\w.]+(?:\(\))?)(?![\w.(])|\brange ([\w.]+) \{/;
const LOCKING = /^\s*([\w.]+)\.R?(Lock|Unlock)\(\)/;

/** A dump has neither the names of locks nor their holders, so both are read from the source. */
export function withLocks(threads: Omit<Thread, 'holds'>[], sources: Sources): Thread[] {
  const named = threads.map((thread) => ({
    ...thread,
    waitsFor: thread.waitsFor && { ...thread.waitsFor, name: awaitedName(thread.frames, sources) },
    holds: thread.frames.flatMap((frame) => heldAt(frame, sources)),
  }));
  const waits = named.flatMap(({ waitsFor }) => waitsFor ?? []);
  const holds = named.flatMap((thread) => thread.holds);
  for (const held of holds) {
    // One name can mean many locks. It is taken for one only if it has one holder and all wait at one address.
    const ids = new Set(waits.filter(({ name }) => name === held.name).map(({ id }) => id));
    if (ids.size === 1 && holds.filter(({ name }) => name === held.name).length === 1) [held.id] = ids;
  }
  return named;
}

function awaitedName(frames: StackFrame[], sources: Sources): string | undefined {
  const place = frames.find(({ own }) => own);
  const [statement = ''] = place ? linesUpFrom(place, sources) : [];
  return AWAITED.exec(statement)?.slice(1).find(Boolean);
}

/** The locks that a function has taken, and not given back, on its way to a frame's line. */
function heldAt(frame: StackFrame, sources: Sources): Wait[] {
  const [statement = '', ...above] = linesUpFrom(frame, sources);
  const lastCalls = new Map<string, string>();
  let depth = statement.search(/\S/);
  if (/\bfunc\b/.test(statement)) return [];
  for (const line of above) {
    const indent = line.search(/\S/);
    // A deeper line is in a branch that may not have run.
    if (indent < 0 || indent > depth) continue;
    if (indent < depth && /\bfunc\b/.test(line)) break;
    depth = indent;
    const [, name, call] = LOCKING.exec(line) ?? [];
    if (name && call && !lastCalls.has(name)) lastCalls.set(name, call);
  }
  return [...lastCalls].filter(([, call]) => call === 'Lock').map(([name]) => ({ kind: 'lock', name }));
}
