import { z } from 'zod';
import { durationField } from '../../../shared/config-fields.ts';
import { MAX_CONCURRENT } from '../../../shared/defaults.ts';

const MAX_RATE = 1_000_000;
const MAX_SESSIONS = 10_000;
const MAX_IN_FLIGHT = { usual: 20_000, most: 200_000 };

const table = z.record(z.string(), z.unknown());
const name = z.string().min(1);

export const concurrentField = z
  .int()
  .min(1)
  .max(10 * MAX_CONCURRENT);
export const rateField = z.number().positive().max(MAX_RATE);

/** One tool with fixed arguments. */
export const toolFields = {
  tool: name.describe('The tool to call.'),
  args: table.default({}).describe('Its arguments.'),
};

const stepFields = {
  tool: name.optional().describe('The tool to call.'),
  resource: name.optional().describe('The URI of a resource to read, in place of a tool.'),
  prompt: name.optional().describe('The prompt to get, in place of a tool.'),
  args: z
    .union([table, z.array(table).min(1)], { error: 'must be a table, or a list of tables' })
    .default({})
    .describe('The arguments, which may hold placeholders. A list of tables is used in turn.'),
};

const weight = z
  .number()
  .nonnegative()
  .default(1)
  .describe('Its share of the load, relative to the others. 0 leaves it out.');
const hasWeight = [
  (entries: { weight: number } | { weight: number }[]): boolean =>
    [entries].flat().some((entry) => entry.weight > 0),
  'needs a weight above 0',
] as const;
const namedStepFields = { ...stepFields, name: name.optional().describe('Another spelling of tool.') };
const ONE_TARGET = 'needs exactly one of tool, resource and prompt';

type Alternatives = Partial<Record<string, unknown>>;

function exactlyOne(...keys: string[]): (settings: Alternatives) => boolean {
  return (settings) => keys.filter((key) => settings[key] !== undefined).length === 1;
}

const namesOneStep = exactlyOne('tool', 'name', 'resource', 'prompt');
const stepSchema = z.strictObject(namedStepFields).refine(namesOneStep, ONE_TARGET);
const weightedStepSchema = z.strictObject({ ...namedStepFields, weight }).refine(namesOneStep, ONE_TARGET);

const patternSchema = z
  .strictObject({
    ...stepFields,
    name: name.optional().describe('A label for readers of the file.'),
    weight,
    think_time: durationField.prefault('0s').describe('The pause between steps, or after a lone step.'),
    on_step_error: z
      .enum(['continue', 'abort'])
      .default('continue')
      .describe('Whether a failed step ends the pattern.'),
    steps: z.array(stepSchema).min(1).optional().describe('The calls to make, in order.'),
  })
  .refine(
    exactlyOne('steps', 'tool', 'resource', 'prompt'),
    'needs steps, or one of tool, resource and prompt',
  );

/** What to call, for every scenario that holds a load. Refine its schema with `namesWorkload`. */
export const workloadFields = {
  ...stepFields,
  patterns: z
    .array(patternSchema)
    .min(1, { abort: true })
    .refine(...hasWeight)
    .optional()
    .describe('Weighted sequences of calls, in place of one tool.'),
  tool_calls: z
    .array(weightedStepSchema)
    .min(1, { abort: true })
    .refine(...hasWeight)
    .optional()
    .describe('Weighted single calls, in place of one tool.'),
  tool_call: z
    .union([weightedStepSchema, z.array(weightedStepSchema).min(1)], {
      error: 'must be a call, or a list of calls',
    })
    .refine(...hasWeight)
    .optional()
    .describe('Another spelling of tool_calls.'),
  sessions: z
    .int()
    .min(1)
    .max(MAX_SESSIONS)
    .default(1)
    .describe('Spread the load over this many sessions. On stdio each is a process.'),
  max_in_flight: z
    .int()
    .min(1)
    .max(MAX_IN_FLIGHT.most)
    .default(MAX_IN_FLIGHT.usual)
    .describe(
      'An open load misses the calls that fall due with this many in flight, and they count as failures.',
    ),
};

export const namesWorkload = [
  (settings: Alternatives): boolean =>
    ['patterns', 'tool_calls', 'tool_call'].some((key) => settings[key]) ||
    exactlyOne('tool', 'resource', 'prompt')(settings),
  'needs one of tool, resource, prompt, patterns and tool_calls',
] as const;

/** The level of a steady load. */
export function levelFields(defaultConcurrent: number): {
  concurrent: z.ZodDefault<typeof concurrentField>;
  rate: z.ZodOptional<typeof rateField>;
} {
  return {
    concurrent: concurrentField
      .default(defaultConcurrent)
      .describe('Closed load: this many calls in flight.'),
    rate: rateField
      .optional()
      .describe('Open load: this many calls a second. With it, concurrent has no effect.'),
  };
}

export type WorkloadSettings = z.infer<z.ZodObject<typeof workloadFields>>;
export type StepSettings = z.infer<typeof stepSchema>;
