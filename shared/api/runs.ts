import { z } from 'zod';
import type { ErrorReport } from '../error-report.ts';
import { REPORT_FORMATS, type RunSummary, type StoredRun } from '../runs.ts';
import type { Frame } from '../timeline.ts';
import { channel, id } from './channel.ts';

/** What a page hears of a run that it has started. */
export type RunEvent = { runId: string } | { frame: Frame } | { unsaved: ErrorReport };

export const runsChannels = {
  'runs.list': channel<RunSummary[]>()(z.strictObject({ limit: z.number().int().positive() })),
  'runs.get': channel<StoredRun>()(
    z.strictObject({ id, skipFrames: z.number().int().nonnegative().default(0) }),
  ),
  'runs.export': channel<string>()(z.strictObject({ id, format: z.enum(REPORT_FORMATS) })),
  'runs.delete': channel()(z.strictObject({ id })),
};
