import { z } from 'zod';
import { type CheckRequest, checkRequestSchema } from '../check.ts';
import { type ProbeRequest, probeRequestSchema } from '../jobs.ts';
import type { RunResult } from '../run-result.ts';
import { channel, id } from './channel.ts';
import type { RunEvent } from './runs.ts';

/** What is kept of a server's Check tab, with no secret. */
export interface LastCheck {
  runId: string;
  /** The latest of each mode, with that of the run last. */
  requests: (CheckRequest | ProbeRequest)[];
}

export type WatchEvent = { watching: { folder: string; files: number } } | { changed: string };

const lasting = { lasting: true };

export const checkChannels = {
  'check.run': channel<RunResult, RunEvent>()(
    z.strictObject({ serverId: id, request: checkRequestSchema }),
    lasting,
  ),
  'check.probe': channel<RunResult, RunEvent>()(
    z.strictObject({ serverId: id, request: probeRequestSchema }),
    lasting,
  ),
  'check.last': channel<LastCheck | undefined>()(z.strictObject({ serverId: id })),
  /** Tells of changes to the server's source until it is aborted. */
  'check.watch': channel<undefined, WatchEvent>()(
    z.strictObject({ serverId: id, command: z.array(z.string()).min(1), cwd: z.string() }),
    lasting,
  ),
  /** Opens a place that a finding of this stored run names in the user's editor. */
  'check.edit': channel()(z.strictObject({ runId: id, file: z.string(), line: z.int() })),
};
