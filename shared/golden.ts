import { z } from 'zod';
import type { GOLDEN_APIS } from './golden-defaults.ts';
import type { Tool } from './jobs.ts';

export const GOLDEN_FORMAT_VERSION = 1;

const name = z.string().min(1);
const share = z.number().min(0).max(1);
const interval = z.tuple([share, share]).describe('The 95% Wilson interval of the pass rate.');

/** Strict, since a misspelt expectation would be a check that cannot fail. */
export const goldenCaseSchema = z.strictObject({
  id: name.describe('Matches the case with its baseline.'),
  description: z.string().optional().describe('A note for people. It is not sent.'),
  prompt: name.describe('What the user says to the model.'),
  expectTool: name.nullable().describe('The tool that must be called, or null for no tool at all.'),
  requiredArgs: z.array(name).optional().describe('Arguments that must be given, and not be empty.'),
  expectArgs: z.record(z.string(), z.unknown()).optional().describe('Arguments with their exact values.'),
  forbiddenTools: z.array(name).optional().describe('Tools that must not be called.'),
});

export const goldenCasesSchema = z.array(goldenCaseSchema).min(1);

const toolCallSchema = z.object({
  name: z.string(),
  arguments: z.unknown().describe('An object, or the text that the model wrote in place of one.'),
});

const trySchema = z.object({
  pass: z.boolean(),
  reason: z.string(),
  calls: z.array(toolCallSchema).optional().describe('What the model chose.'),
  text: z.string().optional().describe('The start of what it said.'),
});

const baselineSchema = z.object({
  passRate: share,
  interval,
  regressed: z.boolean(),
  withinNoise: z.boolean().describe('The two intervals overlap.'),
});

const caseResultSchema = z.object({
  id: z.string(),
  prompt: z.string().optional(),
  expectTool: z.string().nullable(),
  passRate: share,
  interval: interval.optional(),
  baseline: baselineSchema.optional(),
  runs: z.array(trySchema),
});

/** What mcp-regression-lab does not write is optional. */
export const goldenResultSchema = z.object({
  formatVersion: z.number().int().max(GOLDEN_FORMAT_VERSION).optional(),
  passed: z.boolean().optional().describe('False only after a drop from a baseline.'),
  model: z.string(),
  endpoint: z.string().optional(),
  temperature: z.number().optional(),
  repeat: z.number().int().min(1),
  ranAt: z.string(),
  notes: z.array(z.string()).optional(),
  cases: z.array(caseResultSchema),
});

export type GoldenCase = z.infer<typeof goldenCaseSchema>;
export type ToolCall = z.infer<typeof toolCallSchema>;
export type GoldenTry = z.infer<typeof trySchema>;
export type GoldenCaseResult = z.infer<typeof caseResultSchema>;
export type GoldenResult = z.infer<typeof goldenResultSchema>;

export interface ModelEndpoint {
  api: (typeof GOLDEN_APIS)[number];
  url: string;
  /** The variable that holds the API key. The key itself is never part of a request. */
  apiKeyEnv?: string;
  timeoutMs: number;
  retries: number;
}

export interface GoldenRequest {
  endpoint: ModelEndpoint;
  model: string;
  tools: Tool[];
  cases: GoldenCase[];
  repeat: number;
  concurrent: number;
  temperature?: number;
  /** Ollama's context length, in tokens. */
  numCtx?: number;
}

export type GoldenProgress =
  | { type: 'started'; total: number }
  | { type: 'tried'; caseId: string; index: number; run: GoldenTry; done: number; total: number }
  | { type: 'retrying'; cause: string; waitMs: number };
