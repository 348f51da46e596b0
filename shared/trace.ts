import { z } from 'zod';

/** mcp-loadtest's format: a header, then one message a line. The fields after `started_at` and `body` are our own. */
export const TRACE_FORMAT = 'mcp-trace/1';

export const traceHeaderSchema = z.object({
  format: z.literal(TRACE_FORMAT),
  run_id: z.string(),
  /** The command or URL as one line, with no secret. */
  server: z.string(),
  started_at: z.string(),
});

export const traceLineSchema = z.object({
  dir: z.enum(['c2s', 's2c']),
  elapsed_ms: z.number(),
  method: z.string().nullish(),
  /** The message as it was sent, but for its secrets. It need not be JSON. */
  body: z.string(),
  /** From 1. It is left out for the first, and ids are unique only within one. */
  session: z.number().int().positive().optional(),
  /** The JSON pointers of the values in `body` that are, or hold, `[redacted]`. */
  redacted: z.array(z.string()).optional(),
  /** The length of a message that was too long to keep. `body` then has only its id and method. */
  omitted_chars: z.number().int().optional(),
});

export type TraceHeader = z.infer<typeof traceHeaderSchema>;
export type TraceLine = z.infer<typeof traceLineSchema>;
export type Direction = TraceLine['dir'];
