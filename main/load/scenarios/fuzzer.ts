import { z } from 'zod';
import { countOf } from '../../../shared/wording.ts';
import { isAmong, PAYLOAD_BY_SPELLING, PAYLOADS, SCHEMA_PAYLOADS } from '../fuzz/payload-names.ts';
import { toolFields } from '../workload/settings.ts';
import { defineScenario } from './scenario.ts';

const MAX_ITERATIONS = 100_000;
const DEFAULT_SEED = 0xc0ffee;

const payloadField = z.enum([...PAYLOAD_BY_SPELLING.keys()], {
  error: `must be one of ${PAYLOADS.join(', ')}`,
});

export const fuzzer = defineScenario({
  type: 'fuzzer',
  summary: 'Sends seeded bad input, and gives the smallest that crashes, hangs or gets past the server.',
  schema: z
    .strictObject({
      iterations: z.int().min(1).max(MAX_ITERATIONS).default(50).describe('How many inputs to send.'),
      seed: z.int().min(0).default(DEFAULT_SEED).describe('The same seed gives the same inputs.'),
      payloads: z
        .array(payloadField)
        .min(1)
        .optional()
        .describe('The kinds of input to draw from. By default all that apply.'),
      tool: toolFields.tool
        .optional()
        .describe('The tool that gets the bad arguments, and may really run. By default echo.'),
      args: toolFields.args.describe('Valid arguments for it, which the inputs depart from.'),
    })
    .refine(
      ({ tool, payloads = [] }) =>
        tool !== undefined ||
        !payloads.some((name) => isAmong(SCHEMA_PAYLOADS, PAYLOAD_BY_SPELLING.get(name))),
      `needs a tool for the payloads ${SCHEMA_PAYLOADS.join(', ')}`,
    ),
  everyCallMustSucceed: true,
  describe: ({ tool }) => ({ tool }),
  async run(settings, run) {
    const { fuzz } = await import('../fuzz/campaign.ts');
    const payloads = settings.payloads?.flatMap((name) => PAYLOAD_BY_SPELLING.get(name) ?? []);
    await fuzz(run, { ...settings, payloads });
  },
  verdict: ({ throughput, expected_rejection_count = 0 }) =>
    `The server withstood ${countOf(throughput.total_requests, 'input')}: it turned away ${expected_rejection_count}, and the rest were valid.`,
});
