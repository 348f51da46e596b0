import { readFile } from 'node:fs/promises';
import { type Location, type Stack, stackSchema } from '../../../../shared/stacks.ts';
import type { ProbeContext } from '../runtime.ts';
import { markOwn } from './ownership.ts';
import type { PrintedStack } from './tracebacks.ts';

export interface PrintedThread extends PrintedStack {
  /** Whether it was on a CPU, where the source of the stack knows. */
  running?: boolean;
}

const WAITING_FILE = /[\\/](?:threading|selectors|queue|socket|ssl|subprocess|windows_events|thread)\.py$/;
const WAITING_CALL =
  /\b(?:sleep|wait|acquire|join|recv\w*|accept|read|readline|select|input)\(|^\s*with |stdin/;
const LOOP_FILE = /[\\/]asyncio[\\/](?:base_events|runners)\.py$/;
const SERVER_FILE = /[\\/](?:(?:fast)?mcp[\\/]server|uvicorn|starlette)[\\/]/;

/**
 * Stacks from a bare list of threads, main thread last. It names no task, request or lock,
 * so what each thread is doing must be read from its innermost line.
 */
export async function threadStacks(
  context: ProbeContext,
  pid: number,
  threads: PrintedThread[],
): Promise<Stack[]> {
  const main = threads.at(-1);
  const stacks = threads.map(async (thread) => {
    const frames = markOwn(context, thread.frames, main?.frames ?? []);
    const [innermost] = frames;
    const called = frames.slice(
      0,
      Math.max(
        0,
        frames.findIndex((frame) => frame.own),
      ),
    );
    const onlyServes =
      !frames.some((frame) => frame.own) || called.some(({ file }) => SERVER_FILE.test(file));
    const running = thread.running ?? !(await isWaiting(innermost));
    const isParked = called.some(({ file }) => LOOP_FILE.test(file));
    const isIdle = onlyServes || isParked;
    return stackSchema.parse({
      pid,
      runtime: 'python',
      name: thread === main ? 'MainThread' : thread.name,
      activity: isIdle ? 'idle' : running ? 'spinning' : 'blocked',
      on_event_loop: !isIdle && thread === main,
      frames: frames.filter(({ file }) => !file.startsWith('<frozen importlib')),
    });
  });
  return Promise.all(stacks);
}

async function isWaiting(innermost: Location | undefined): Promise<boolean> {
  if (!innermost || WAITING_FILE.test(innermost.file)) return true;
  // Loading an extension module keeps the GIL, and on Windows can wait for ever on the loader lock.
  if (innermost.file.startsWith('<frozen importlib')) return true;
  const source = await readFile(innermost.file, 'utf8').catch(() => '');
  return WAITING_CALL.test(source.split('\n')[innermost.line - 1] ?? '');
}
