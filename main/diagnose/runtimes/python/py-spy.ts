import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { z } from 'zod';
import type { Stack } from '../../../../shared/stacks.ts';
import type { ProbeContext } from '../runtime.ts';
import { threadStacks } from './thread-stacks.ts';

const TIMEOUT_MS = 1_000;

const dumpSchema = z.array(
  z.object({
    thread_id: z.number(),
    thread_name: z.string().nullable(),
    active: z.boolean(),
    frames: z.array(z.object({ name: z.string(), filename: z.string(), line: z.number().int() })),
  }),
);

/** The threads of a Python that ignored PYTHONPATH. Nothing without py-spy, or for any other program. */
export async function spyOn(context: ProbeContext, pid: number): Promise<Stack[]> {
  const dump = await promisify(execFile)('py-spy', ['dump', '--json', '--nonblocking', '--pid', `${pid}`], {
    timeout: TIMEOUT_MS,
  })
    .then(({ stdout }) => dumpSchema.parse(JSON.parse(stdout)))
    .catch(() => []);
  const threads = dump.map((thread) => ({
    name: thread.thread_name ?? `Thread ${thread.thread_id}`,
    running: thread.active,
    frames: thread.frames.map(({ name, filename, line }) => ({ file: filename, line, function: name })),
  }));
  const isMain = ({ name }: { name: string }): number => Number(name === 'MainThread');
  return threadStacks(
    context,
    pid,
    threads.toSorted((a, b) => isMain(a) - isMain(b)),
  );
}
