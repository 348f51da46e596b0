import type { Stack, StackFrame, Wait } from '../../../../shared/stacks.ts';
import { enclosingBlocks, type Sources } from './sources.ts';

/** A goroutine or a Java thread, as its runtime's dump gives it. */
export interface Thread {
  name: string;
  isMain: boolean;
  /** `listening` is reading stdin or accepting connections. */
  activity: 'spinning' | 'blocked' | 'awaiting' | 'listening' | 'crashed';
  /** Innermost first. */
  frames: StackFrame[];
  waitsFor?: Wait;
  holds: Wait[];
}

const MCP_FRAMEWORK = /modelcontextprotocol|mcp-go|[./]mcp[./]|net\/http\.\(\*conn\)|\.servlet\./;
const ANONYMOUS = /\.(func|gowrap|deferwrap)\d|\.lambda\$/;
const WORK_LOOP = /^(for\s*(\{|\(\s*;\s*;)|while\s*\(\s*(true|!|running)|for\s.*\brange\s+time\.Tick)/;

/** Tells the threads that wait for work from those that are stuck, and merges the identical ones. */
export function toStacks(
  threads: Thread[],
  origin: Pick<Stack, 'pid' | 'runtime'>,
  sources: Sources,
): Stack[] {
  const waitingForWork = new Set(threads.filter((thread) => waitsForWork(thread, sources)));
  // At start-up a parked main thread is the fault. Later it only keeps the process alive.
  const started = threads.some(
    (thread) => !thread.isMain && (thread.activity === 'listening' || !waitingForWork.has(thread)),
  );
  const stacks = new Map<string, Stack>();
  for (const thread of threads.toSorted((a, b) => Number(a.isMain) - Number(b.isMain))) {
    const idle = waitingForWork.has(thread) || (started && thread.isMain && onlyKeepsAlive(thread));
    const shape = {
      activity: idle ? 'idle' : thread.activity === 'listening' ? 'blocked' : thread.activity,
      frames: thread.frames,
      waits_for: thread.waitsFor,
      holds: thread.holds,
      in_cycle: waitsForItself(thread, threads),
    } as const;
    const key = JSON.stringify(shape);
    const twin = stacks.get(key);
    if (twin) twin.count++;
    else
      stacks.set(key, {
        ...origin,
        name: thread.name,
        ...shape,
        on_event_loop: false,
        request_ids: [],
        count: 1,
      });
  }
  return [...stacks.values()];
}

function waitsForWork(thread: Thread, sources: Sources): boolean {
  const place = thread.frames.find(({ own }) => own);
  if (thread.activity === 'crashed') return false;
  if (!place) return true;
  if (servesRequest(thread)) return false;
  if (thread.activity === 'listening') return true;
  if (!isParked(thread) || ownDepth(thread) > 1) return false;
  const [statement, ...blocks] = enclosingBlocks(place, sources);
  // With no source to show the loop, the kind of wait is all there is to go by.
  if (statement === undefined) {
    return !thread.isMain && (thread.waitsFor?.kind === 'queue' || thread.waitsFor?.kind === 'sleep');
  }
  return /^for\s.*\brange\s/.test(statement) || [statement, ...blocks].some((line) => WORK_LOOP.test(line));
}

function onlyKeepsAlive(thread: Thread): boolean {
  const inFramework = thread.frames.some((frame) => MCP_FRAMEWORK.test(frame.function) && !frame.own);
  return isParked(thread) && !servesRequest(thread) && (ownDepth(thread) <= 1 || inFramework);
}

/** It waits in a way that could be by design, which waiting for a lock never is. */
function isParked({ activity, waitsFor }: Thread): boolean {
  return (activity === 'blocked' || activity === 'awaiting') && waitsFor?.kind !== 'lock';
}

/** The server's own code was called by an MCP or HTTP framework. */
function servesRequest({ frames }: Thread): boolean {
  const place = frames.findIndex(({ own }) => own);
  return frames.slice(place).some((frame) => !frame.own && MCP_FRAMEWORK.test(frame.function));
}

/** How many named functions of the server's own it is inside. A worker waits in the one that it began with. */
function ownDepth({ frames }: Thread): number {
  return frames.filter((frame) => frame.own && !ANONYMOUS.test(frame.function)).length;
}

function waitsForItself(thread: Thread, threads: Thread[]): boolean {
  const seen = new Set<Thread>();
  let waiter: Thread | undefined = thread;
  while (waiter && !seen.has(waiter)) {
    seen.add(waiter);
    const id: string | undefined = waiter.waitsFor?.id;
    waiter = id ? threads.find(({ holds }) => holds.some((held) => held.id === id)) : undefined;
  }
  return waiter === thread;
}
