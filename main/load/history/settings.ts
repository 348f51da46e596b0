import { z } from 'zod';
import { REGRESSION_DEFAULTS } from '../../../shared/comparison.ts';

const limit = (usual: number): z.ZodDefault<z.ZodNumber> => z.number().nonnegative().default(usual);

/** `[output.history]`. */
export const historySchema = z
  .strictObject({
    series: z.string().min(1).describe('A name for the runs that belong together, such as "main-sustained".'),
    directory: z.string().min(1).default('./runs/history').describe('The folder that holds the history.'),
    window: z.int().min(1).default(10).describe('The baseline is the median of this many earlier runs.'),
    min_samples: z.int().min(1).default(3).describe('With fewer earlier runs than this, none is judged.'),
    require_history: z.boolean().default(false).describe('Fail a run that has too few earlier runs.'),
    max_p99_regression_pct: limit(REGRESSION_DEFAULTS.maxP99RegressionPct).describe(
      'The most that p99 latency may rise, in percent.',
    ),
    max_error_rate_regression_pp: limit(REGRESSION_DEFAULTS.maxErrorRateRegressionPp).describe(
      'The most that the error rate may rise, in percentage points.',
    ),
    max_rps_drop_pct: limit(10).describe('The most that calls a second may fall, in percent.'),
    deadlock_zero_tolerance: z.boolean().default(true).describe('Count any more deadlocks as a regression.'),
  })
  .refine(({ window, min_samples }) => min_samples <= window, {
    path: ['min_samples'],
    error: 'must be at most window, or no run would ever be judged',
  });

export type HistorySettings = z.infer<typeof historySchema>;
