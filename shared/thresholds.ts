import { z } from 'zod';
import { errorRateField, positiveDurationField } from './config-fields.ts';

const latencyLimit = (percentile: string) =>
  positiveDurationField.optional().describe(`The most that the ${percentile} percentile of latency may be.`);

/** `[thresholds]`. Durations come out as milliseconds. */
export const thresholdsSchema = z.strictObject({
  p50_latency: latencyLimit('50th'),
  p95_latency: latencyLimit('95th'),
  p99_latency: latencyLimit('99th'),
  p999_latency: latencyLimit('99.9th'),
  error_rate: errorRateField.optional().describe('The largest share of calls that may fail, from 0 to 1.'),
  hang_timeout: positiveDurationField
    .prefault('5s')
    .describe('A call is slow after this long, and a deadlock after three times as long.'),
  memory_growth_mb: z
    .number()
    .nonnegative()
    .optional()
    .describe("The most that the server's memory may grow."),
  rss_leak_mb_per_sec: z
    .number()
    .nonnegative()
    .optional()
    .describe('The steepest trend that its memory may have.'),
  tool_slos: z
    .array(
      z.strictObject({
        tool: z.string().min(1).describe('A tool that the scenario calls.'),
        p99_latency: positiveDurationField.describe('The most that its 99th percentile may be.'),
      }),
    )
    .default([])
    .describe('Limits for single tools.'),
});

export type Thresholds = z.infer<typeof thresholdsSchema>;
export type ThresholdsInput = z.input<typeof thresholdsSchema>;
