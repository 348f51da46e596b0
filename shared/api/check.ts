import { z } from 'zod';
import { checkRequestSchema } from '../check.ts';
import type { RunResult } from '../run-result.ts';
import { channel, id } from './channel.ts';
import type { RunEvent } from './runs.ts';

export const checkChannels = {
  'check.run': channel<RunResult, RunEvent>()(z.strictObject({ serverId: id, request: checkRequestSchema }), {
    lasting: true,
  }),
};
