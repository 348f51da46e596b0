import { z } from 'zod';
import type { ErrorReport } from '../error-report.ts';

export const pageMessageSchema = z.discriminatedUnion('type', [
  z.strictObject({
    type: z.literal('call'),
    id: z.int().positive(),
    channel: z.string(),
    input: z.unknown(),
  }),
  z.strictObject({ type: z.literal('abort'), id: z.int() }),
  /** Asks for the lasting calls of a page that has gone. */
  z.strictObject({ type: z.literal('adopt') }),
]);

export type PageMessage = z.infer<typeof pageMessageSchema>;

export type CallMessage =
  | { type: 'event'; event: unknown }
  | { type: 'result'; output: unknown }
  | { type: 'error'; error: ErrorReport };

/** An adopted call has a negative id, and its messages so far follow at once. */
export type HostMessage = { id: number } & (
  | CallMessage
  | { type: 'adopted'; channel: string; input: unknown }
);
