import { z } from 'zod';
import type { ErrorReport } from './error-report.ts';
import { type ProbeRequest, probeRequestSchema, type ToolListing } from './jobs.ts';
import type { RunResult } from './run-result.ts';
import { REPORT_FORMATS, type RunSummary, type StoredRun } from './runs.ts';
import { targetSchema } from './target.ts';
import type { Frame } from './timeline.ts';

const id = z.string().min(1).max(64);
const nothing = z.strictObject({});

const savedServerSchema = z.strictObject({
  id,
  /** The last check set up for it. `tool` is empty until the user picks one. */
  request: probeRequestSchema.extend({ tool: z.string() }),
  lastRunId: id.optional(),
});

export type SavedServer = z.infer<typeof savedServerSchema>;

export interface HostInfo {
  /** Where a command runs unless it is given a folder. */
  cwd: string;
  windows: boolean;
  demo: { faulty: ProbeRequest; fixed: ProbeRequest };
}

/** Every request that a page can make. The host checks each input against its schema. */
export const inputSchemas = {
  'host.describe': nothing,
  'servers.list': nothing,
  'servers.save': savedServerSchema,
  'servers.delete': z.strictObject({ id }),
  'tools.list': targetSchema,
  // No default here: the window calls only a tool that the user picked.
  'probe.run': probeRequestSchema.extend({ tool: z.string().min(1) }),
  'runs.list': z.strictObject({ limit: z.number().int().positive() }),
  'runs.get': z.strictObject({ id, skipFrames: z.number().int().nonnegative().default(0) }),
  'runs.export': z.strictObject({ id, format: z.enum(REPORT_FORMATS) }),
  'runs.delete': z.strictObject({ id }),
};

export type Channel = keyof typeof inputSchemas;

interface Outputs {
  'host.describe': HostInfo;
  'servers.list': SavedServer[];
  /** As it was stored: without its secrets. */
  'servers.save': SavedServer;
  'servers.delete': undefined;
  'tools.list': ToolListing;
  'probe.run': RunResult;
  'runs.list': RunSummary[];
  'runs.get': StoredRun;
  'runs.export': string;
  'runs.delete': undefined;
}

interface Events {
  'probe.run': { runId: string } | { frame: Frame } | { unsaved: ErrorReport };
}

export type InputOf<C extends Channel> = z.input<(typeof inputSchemas)[C]>;
export type ParsedInputOf<C extends Channel> = z.output<(typeof inputSchemas)[C]>;
export type OutputOf<C extends Channel> = Outputs[C];
export type EventOf<C extends Channel> = C extends keyof Events ? Events[C] : never;

export const pageMessageSchema = z.discriminatedUnion('type', [
  z.strictObject({ type: z.literal('call'), id: z.number().int(), channel: z.string(), input: z.unknown() }),
  z.strictObject({ type: z.literal('abort'), id: z.number().int() }),
]);

export type PageMessage = z.infer<typeof pageMessageSchema>;

/** A call gets any number of events, then one result or error. */
export type HostMessage =
  | { type: 'event'; id: number; event: unknown }
  | { type: 'result'; id: number; output: unknown }
  | { type: 'error'; id: number; error: ErrorReport };
