import { z } from 'zod';
import { CHECK_CONCURRENT, MAX_CONCURRENT, MAX_WAIT_MS, PROBE_DEFAULTS } from './defaults.ts';
import { silenceSchema } from './silence.ts';
import { targetSchema } from './target.ts';

const toolCallSchema = z.strictObject({
  name: z.string().min(1).describe("The tool's name."),
  args: z
    .record(z.string(), z.unknown())
    .optional()
    .describe('Left out, they are built from its input schema.'),
});

/** `[check]` in a config file. */
export const checkedToolsSchema = z.strictObject({
  tools: z
    .array(toolCallSchema)
    .default([])
    .describe('Called as well as the tools that declare readOnlyHint.'),
  write: toolCallSchema.optional().describe('With read, look for lost updates. It really writes.'),
  read: toolCallSchema.optional().describe('The tool that reads the writes back.'),
});

export const checkRequestSchema = z
  .strictObject({
    target: targetSchema,
    ...checkedToolsSchema.shape,
    /** Run just these experiments and, if `tools` names any, on just those. */
    only: z.array(z.string()).default([]),
    /** The most calls at once. */
    concurrent: z.number().int().min(1).max(MAX_CONCURRENT).default(CHECK_CONCURRENT),
    hangThresholdMs: z.number().positive().max(MAX_WAIT_MS).default(PROBE_DEFAULTS.hangThresholdMs),
    gracePeriodMs: z.number().nonnegative().max(MAX_WAIT_MS).default(PROBE_DEFAULTS.gracePeriodMs),
    silence: z.array(silenceSchema).default([]),
  })
  .refine(({ write, read }) => !write || read, { path: ['readTool'], error: 'is needed with --write-tool' })
  .refine(({ write, read }) => write || !read, { path: ['writeTool'], error: 'is needed with --read-tool' });

export type ToolCall = z.infer<typeof toolCallSchema>;
export type CheckRequest = z.infer<typeof checkRequestSchema>;
export type CheckRequestInput = z.input<typeof checkRequestSchema>;

export const checkReportSchema = z.object({
  experiments: z.array(
    z.object({
      name: z.string(),
      /** What it does to the server. */
      title: z.string(),
      status: z.enum(['waiting', 'running', 'passed', 'found', 'skipped']),
      /** Why it was skipped, or what it had no time for. */
      note: z.string().optional(),
      calls: z.number().int(),
    }),
  ),
  tools: z.array(
    z.object({
      name: z.string(),
      /** `left-out` may write, `paired` is only for `lost-update`, `refused` gave an error to every call, and `not-reached` had no turn. */
      status: z.enum(['answered', 'faulty', 'refused', 'left-out', 'paired', 'not-reached']),
      args: z.record(z.string(), z.unknown()).optional(),
      /** The error with which it refused. */
      reply: z.string().optional(),
    }),
  ),
});

/** What a check has tried. */
export type CheckReport = z.infer<typeof checkReportSchema>;
export type ExperimentReport = CheckReport['experiments'][number];
export type ToolReport = CheckReport['tools'][number];
