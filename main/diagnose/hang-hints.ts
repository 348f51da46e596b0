import type { Stack, Wait } from '../../shared/stacks.ts';
import { describePlace } from './describe-stack.ts';
import { placeOf, type StackGraph } from './stack-graph.ts';
import type { Stall } from './stall.ts';

type Advice = string | ({ other: string } & Partial<Record<Stack['runtime'], string>>);

const WHEN_WAITING: Record<Wait['kind'], Advice> = {
  lock: {
    python:
      'No running code holds this lock, so some path left without releasing it. Take it with a "with" block, or release it in "finally".',
    other:
      'Find the path that takes this lock and never releases it, such as an early return or an error, and release it on every path.',
  },
  semaphore:
    'Every permit is taken. Give each one back on every path, errors included, and never ask for a second while holding one.',
  event: {
    node: 'The event has not come. It may have fired before this listener was added, or the emitter failed. Check the state first, and wait with a timeout.',
    other:
      'Nothing sets this event. Find the code that should, make sure that it runs and also signals when it fails, and wait with a timeout.',
  },
  queue:
    'Nothing serves the other end of this queue. Check that its worker was started and has not died, and wait with a timeout.',
  promise: {
    node: 'Nothing settles this promise. Make every path call resolve or reject, the error paths too, and race it against a timeout.',
    other:
      'Nothing completes this future. Give it a result or an exception on every path, and wait with a timeout.',
  },
  task: 'What it waits for never ends. Look at the other stacks to see where that is, and wait with a timeout.',
  'thread-pool':
    'No thread of the pool is free. Do not wait on a pool from inside it, and give long work a pool of its own.',
  'child-process':
    'The child process does not end. Give it a timeout, do not let it inherit stdin, and read both of its outputs.',
  sleep:
    'It sleeps, or polls for something that never becomes true. Check the delay and the condition, and give the loop a deadline.',
  io: 'The other side never answers. Set a timeout on the connection and on each read.',
};

const WHEN_BLOCKING: Partial<Record<Wait['kind'], Advice>> & { other: Advice } = {
  'child-process': {
    node: 'A synchronous child process stops the whole server. Await execFile or spawn instead, with a timeout.',
    python:
      'Waiting for a child on the event loop stops the whole server. Use asyncio.create_subprocess_exec, with a timeout and stdin=DEVNULL.',
    other: WHEN_WAITING['child-process'] as string,
  },
  sleep: {
    python:
      'time.sleep stops the whole event loop. Use "await asyncio.sleep(...)", or run the function with asyncio.to_thread.',
    other: 'This sleep stops the whole server. Await a timer instead.',
  },
  lock: {
    python:
      'A threading lock stops the whole event loop, so a holder that needs the loop can never release it. Use asyncio.Lock, or move this code to a thread.',
    other:
      'The thread that reads requests waits for a lock. Find who holds it, and handle each request on a thread of its own.',
  },
  other: {
    python:
      'This call blocks the event loop, and with it anything that could end the wait. Use its async form or asyncio.to_thread, with a timeout.',
    node: 'This call blocks the event loop, and with it anything that could end the wait. Use its async form or a worker thread, with a timeout.',
    other:
      'One request holds up all the others. Handle each on its own thread or task, and give every wait a timeout.',
  },
};

export function hintForWait(stack: Stack, graph: StackGraph, blocksLoop: boolean): string {
  const advice =
    hintForCycle(stack, graph) ??
    (blocksLoop ? (WHEN_BLOCKING[stack.waits_for?.kind ?? 'task'] ?? WHEN_BLOCKING.other) : undefined) ??
    hintForHolder(stack, graph) ??
    (stack.waits_for && WHEN_WAITING[stack.waits_for.kind]) ??
    'What this line waits for never comes. Find the code that should provide it, and wait with a timeout.';
  return typeof advice === 'string' ? advice : (advice[stack.runtime] ?? advice.other);
}

function hintForCycle(stack: Stack, graph: StackGraph): string | undefined {
  if (!graph.inCycle(stack)) return undefined;
  const holder = graph.holderFor(stack);
  const kind = stack.waits_for?.kind;
  if (kind === 'thread-pool' || kind === 'semaphore') return WHEN_WAITING[kind] as string;
  if (!holder) {
    return 'This line waits for work that cannot finish until this line does. Break the cycle: code that runs during that work must not wait for it.';
  }
  if (graph.waitsForOwnLock(stack)) {
    return 'The call already holds this lock. Take it once, in the outer function, and never hold it while waiting for a thread or task that needs it.';
  }
  return 'Two paths take the same locks in opposite order. Take them in one order everywhere, or guard both with one lock.';
}

function hintForHolder(stack: Stack, graph: StackGraph): string | undefined {
  const place = placeOf(graph.holderFor(stack));
  return (
    place &&
    `${describePlace(place)} holds it and does not let go. Release it before anything slow, and give that work a timeout.`
  );
}

export function hintWithoutPlace(
  stall: Stall,
  lookFor = 'a wait with no timeout, or a path that never sends its reply',
): string {
  if (stall.lostReplies.length > 0) {
    return 'The server sent something that no client can match to a request. Write each reply whole, with its id unchanged, end it with a newline, and flush.';
  }
  if (!stall.watched)
    return 'Add --server with the command that starts it, and the CPU, the stacks and the line can be read too.';
  const where =
    stall.stacks.length > 0
      ? "No stack is in the server's own code."
      : 'No stacks could be read: that needs Python, Node, Go or Java, outside a container and with the environment that it was given.';
  return `${where} Look for ${lookFor}. If the work is only slow, raise --grace-period.`;
}
