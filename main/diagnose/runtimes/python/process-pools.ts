import type { Stack } from '../../../../shared/stacks.ts';

/** A task that waits for a process pool names its job, and continues into the worker that is stuck in it. */
export function intoPoolWorkers(stacks: Stack[]): Stack[] {
  const workers = new Map(stacks.map((stack) => [jobOf(stack), stack]));
  return stacks.map((stack) => {
    const { kind, name } = stack.waits_for ?? {};
    const worker = kind === 'child-process' && name && !stack.on_event_loop ? workers.get(name) : undefined;
    if (!worker) return stack;
    const { activity, frames, waits_for } = worker;
    return { ...stack, activity, waits_for, frames: [...frames, ...stack.frames] };
  });
}

function jobOf({ frames }: Stack): string | undefined {
  return frames[frames.findIndex((frame) => frame.function === '_process_worker') - 1]?.function;
}
