import { z } from 'zod';
import type { Comparison } from '../comparison.ts';
import type { ErrorReport } from '../error-report.ts';
import type { RunResult } from '../run-result.ts';
import { REPORT_FORMATS, type RunChanges, type RunSummary, type StoredRun } from '../runs.ts';
import type { TrafficPage } from '../tap.ts';
import type { Frame } from '../timeline.ts';
import { channel, id, nothing } from './channel.ts';

/** What a page hears of a run that it has started. */
export type RunEvent = { runId: string } | { frame: Frame } | { unsaved: ErrorReport };

export interface ComparedRuns {
  comparison: Comparison;
  baseline: RunResult;
  current: RunResult;
}

export const runsChannels = {
  'runs.list': channel<RunSummary[]>()(z.strictObject({ limit: z.number().int().positive() })),
  'runs.get': channel<StoredRun>()(z.strictObject({ id })),
  /** Every run, and then each change until it is aborted. */
  'runs.watch': channel<undefined, RunChanges>()(nothing),
  /** Each event has only the frames that are new. It ends with the run. */
  'runs.follow': channel<undefined, StoredRun>()(z.strictObject({ id })),
  /** The stored traffic of a run of `tap`, a page at a time. */
  'runs.traffic': channel<TrafficPage>()(z.strictObject({ id, cursor: z.number().int() })),
  'runs.compare': channel<ComparedRuns>()(z.strictObject({ baseline: id, current: id })),
  'runs.export': channel<string>()(z.strictObject({ id, format: z.enum(REPORT_FORMATS) })),
  'runs.delete': channel()(z.strictObject({ ids: z.array(id) })),
};
