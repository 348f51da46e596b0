import { z } from 'zod';
import { probeRequestSchema } from './jobs.ts';
import type { TraceHeader } from './trace.ts';

/** A request or a notification of the recorded client. */
export interface ScriptMessage {
  /** From 0. */
  session: number;
  method: string;
  /** The tool that it calls. */
  tool?: string;
  isCall: boolean;
  body: string;
  atMs: number;
  reply?: string;
  /** The replies to all calls that were in flight with its id, where the trace does not say whose is whose. */
  rivalReplies?: string[];
}

/** What happened to the message with this index. */
export type ScriptStep =
  | { kind: 'send' | 'end'; message: number; atMs: number }
  | { kind: 'cancel'; message: number; silentMs: number };

/** A request of the recorded server. */
export interface Question {
  session: number;
  method: string;
  params: unknown;
  /** Nothing if the client never answered. */
  answer?: { result: Record<string, unknown> } | { error: Record<string, unknown> };
}

/** A trace, ready to be played. It holds no secret that the file did not. */
export interface Script {
  file: string;
  header: TraceHeader;
  /** What the client offered in `initialize`. Nothing for a stateless one. */
  greeting?: { protocolVersion?: unknown; capabilities?: unknown };
  messages: ScriptMessage[];
  steps: ScriptStep[];
  questions: Question[];
  /** What cannot be played as it was recorded, a sentence each. */
  notes: string[];
}

export const replaySettingsSchema = probeRequestSchema
  .pick({ target: true, hangThresholdMs: true, gracePeriodMs: true })
  .extend({
    /** Values for those that the trace has redacted, by name. */
    replacements: z.record(z.string(), z.unknown()).default({}),
    failOnDiff: z.boolean().default(false),
    /** JSON paths at which replies may differ. */
    ignore: z.array(z.string()).default([]),
  });

export type ReplaySettings = z.infer<typeof replaySettingsSchema>;
export type ReplaySettingsInput = z.input<typeof replaySettingsSchema>;
export type ReplayRequest = ReplaySettings & { script: Script };
