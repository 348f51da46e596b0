import { z } from 'zod';
import { errorReportSchema } from './error-report.ts';
import { findingSchema } from './findings.ts';

export const RESULT_SCHEMA_VERSION = 1;

export const errorCategorySchema = z.enum([
  'Hang',
  'Timeout',
  'ServerError',
  'ProtocolError',
  'Crash',
  'Malformed',
  'Disconnected',
  'Cancelled',
]);

const count = z.number().int().nonnegative();

/** `metrics.json`: mcp-loadtest's fields, and after `threshold_violations` our own. */
export const runResultSchema = z.object({
  schema_version: z.literal(RESULT_SCHEMA_VERSION),
  run_id: z.string(),
  started_at: z.iso.datetime(),
  duration_secs: z.number(),
  scenario: z.object({
    name: z.string(),
    tool: z.string().optional(),
    concurrent: count.optional(),
    hang_threshold_ms: z.number().optional(),
    grace_period_ms: z.number().optional(),
  }),
  server: z.object({
    /** The program, or the URL of a server that the run did not start. */
    command: z.string(),
    args: z.array(z.string()),
    pid: z.number().int().optional(),
    protocol_version: z.string().optional(),
    name: z.string().optional(),
    version: z.string().optional(),
  }),
  latency_ms: z.object({
    p50: z.number(),
    p95: z.number(),
    p99: z.number(),
    p999: z.number(),
    min: z.number(),
    max: z.number(),
    mean: z.number(),
    count,
  }),
  throughput: z.object({ total_requests: count, successful_requests: count, requests_per_sec: z.number() }),
  errors: z.object({ total: count, by_category: z.record(errorCategorySchema, count) }),
  process: z.object({ peak_rss_mb: z.number(), final_rss_mb: z.number(), avg_cpu_pct: z.number() }),
  deadlock_count: count,
  hang_count: count,
  passed: z.boolean(),
  threshold_violations: z.array(z.object({ metric: z.string(), expected: z.string(), actual: z.string() })),
  /** The verdict in one sentence. */
  summary: z.string(),
  findings: z.array(findingSchema),
  /** Why the run could not go on. With it the exit code is 2. */
  error: errorReportSchema.optional(),
});

export type ErrorCategory = z.infer<typeof errorCategorySchema>;
export type RunResult = z.infer<typeof runResultSchema>;
