import { z } from 'zod';
import { locationSchema, stackSchema } from '../../../../shared/stacks.ts';
import { waitForFile } from '../probe-files.ts';
import type { Capture, ProbeContext } from '../runtime.ts';
import { markOwn } from './ownership.ts';
import { exchangeFile } from './probe-folder.ts';

const recordSchema = z.object({ at: z.number(), frames: z.array(locationSchema) });

export async function childStarts(context: ProbeContext, pids: number[]): Promise<Capture['childStarts']> {
  const starts = pids.map(async (pid) => {
    const text = await waitForFile(exchangeFile(context.directory, pid, 'child'), 0);
    if (!text) return [];
    const { at, frames } = recordSchema.parse(JSON.parse(text));
    const stack = { pid, runtime: 'python', name: 'Start of the child', activity: 'idle' };
    return { at, stack: stackSchema.parse({ ...stack, frames: markOwn(context, frames, frames) }) };
  });
  return (await Promise.all(starts)).flat();
}
