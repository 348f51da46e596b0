import { z } from 'zod';

// What the probe in resources/probes/node writes. Lines and columns count from 1.

const positionSchema = z.object({ line: z.number(), column: z.number() });

const frameSchema = positionSchema.extend({
  /** A path, a URL or `node:…`. Empty for a function of V8 itself, such as `then`. */
  file: z.string(),
  name: z.string(),
  /** Where the function begins. A printed stack does not say. */
  start: positionSchema.optional(),
});

const stacksSchema = z.array(z.array(frameSchema));

const traceSchema = z.object({
  /** Every pending promise, oldest first. */
  promises: z.array(
    z.object({
      id: z.number(),
      /** Where it was made, as an index into `stacks`. */
      stack: z.number(),
      ageMs: z.number(),
      /** The stretch of synchronous code that made it. A promise's callback has that promise's id. */
      run: z.number(),
      request: z.union([z.string(), z.number()]).optional(),
      /** Made from another promise, by `then` or `await`. */
      derived: z.boolean(),
      /** The promise that it follows now. */
      parent: z.number().optional(),
      /** Its callback has run, or it has been resolved with another promise. */
      ran: z.boolean(),
      /** The first `await` of the same call of an async function. */
      origin: z.object({ id: z.number(), stack: z.number() }),
      /** How many awaits lie between `origin` and this one. */
      turns: z.number(),
    }),
  ),
  stacks: stacksSchema,
  /** The budget ran out, so some promises were missed. */
  hasGap: z.boolean(),
  /** The last id from before the calls began. A server that is still starting has none. */
  armedAfter: z.number().optional(),
});

const syncCallSchema = z.object({
  kind: z.enum(['child-process', 'io', 'computation']),
  name: z.string(),
  sharesStdin: z.boolean().optional(),
  stack: z.string(),
});

const threadSchema = z.object({ name: z.string(), main: z.boolean(), samples: stacksSchema });

/** The `data:` URL of each script's source map, by the script's path. */
const sourceMapsSchema = z.record(z.string(), z.string());

export const processReportSchema = z.object({ entry: z.string() });

export const stallReportSchema = z.object({
  /** The event loop still turns. */
  responsive: z.boolean(),
  /** It turns, but hardly ever rests. */
  busy: z.boolean(),
  syncCall: syncCallSchema.optional(),
  threads: z.array(threadSchema),
  trace: traceSchema.optional(),
  sourceMaps: sourceMapsSchema,
});

export const exitReportSchema = z.object({
  cause: z.enum(['error', 'exit-call', 'empty-loop']),
  stack: z.string().optional(),
  /** A child has had its stdin. */
  sharedStdin: z.boolean(),
  trace: traceSchema.optional(),
  sourceMaps: sourceMapsSchema.optional(),
});

export type Position = z.infer<typeof positionSchema>;
export type Frame = z.infer<typeof frameSchema>;
export type Trace = z.infer<typeof traceSchema>;
export type SyncCall = z.infer<typeof syncCallSchema>;
export type Thread = z.infer<typeof threadSchema>;
export type StallReport = z.infer<typeof stallReportSchema>;
export type ExitReport = z.infer<typeof exitReportSchema>;
