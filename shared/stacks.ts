import { z } from 'zod';

export const locationSchema = z.object({
  /** Absolute where the runtime gives enough to tell, and after source maps. */
  file: z.string(),
  line: z.number().int(),
  function: z.string(),
});

const stackFrameSchema = locationSchema.extend({
  /** In the server's own code: not the runtime, a library or a launcher. */
  own: z.boolean(),
});

const waitSchema = z.object({
  kind: z.enum([
    'lock',
    'semaphore',
    'event',
    'queue',
    'promise',
    'task',
    'thread-pool',
    'child-process',
    'sleep',
    'io',
  ]),
  /** As the author would call it: `self.db_lock`, `'ready'`, `git fetch`. */
  name: z.string().optional(),
  /** Equal in two stacks exactly when they mean the same object. */
  id: z.string().optional(),
});

export const stackSchema = z.object({
  pid: z.number().int(),
  runtime: z.enum(['python', 'node', 'go', 'java']),
  /** Such as `MainThread`, `Task-7` or `goroutine 21`. */
  name: z.string(),
  /**
   * `spinning` burns CPU, `blocked` holds a thread, `awaiting` is suspended and holds none,
   * `idle` waits for work, and `crashed` is where an uncaught error ended the process.
   */
  activity: z.enum(['spinning', 'blocked', 'awaiting', 'idle', 'crashed']),
  /** It occupies the thread that runs the event loop, so nothing else can be answered. */
  on_event_loop: z.boolean().default(false),
  /** Innermost first. A task continues into the task or thread that it waits for. */
  frames: z.array(stackFrameSchema),
  /** The JSON-RPC ids of the requests that this stack works for. */
  request_ids: z.array(z.union([z.string(), z.number()])).default([]),
  waits_for: waitSchema.optional(),
  /** Locks, semaphores and pools that it has taken and not given back. */
  holds: z.array(waitSchema).default([]),
  /** It waits, directly or through others, for its own result. */
  in_cycle: z.boolean().default(false),
  /** How many identical stacks this one stands for. */
  count: z.number().int().default(1),
});

export type Location = z.infer<typeof locationSchema>;
export type StackFrame = z.infer<typeof stackFrameSchema>;
export type Wait = z.infer<typeof waitSchema>;
export type Stack = z.infer<typeof stackSchema>;
