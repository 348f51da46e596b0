import { z } from 'zod';
import { WorkbenchError } from '../../../shared/errors.ts';
import { countSchema } from '../../../shared/metrics.ts';
import { RESULT_SCHEMA_VERSION } from '../../../shared/run-result.ts';

const PROBLEMS_SHOWN = 4;
const amount = z.number().nonnegative();

/** Another program may use the same name for something else, which then counts as absent. */
function extra<Schema extends z.ZodType>(schema: Schema): z.ZodCatch<z.ZodOptional<Schema>> {
  return schema.optional().catch(undefined);
}

/** What a comparison reads of a `metrics.json`. It needs only fields that mcp-loadtest writes too. */
const savedRunSchema = z.object({
  schema_version: z.literal(RESULT_SCHEMA_VERSION).optional(),
  run_id: z.string(),
  duration_secs: extra(amount),
  passed: extra(z.boolean()),
  scenario: z.object({
    name: z.string(),
    tool: extra(z.string()),
    concurrent: extra(amount),
    rate: extra(amount),
    sessions: extra(amount),
  }),
  server: extra(z.object({ transport: extra(z.string()) })),
  latency_ms: z.object({
    p50: amount,
    p95: amount,
    p99: amount,
    max: extra(amount),
    count: extra(countSchema),
  }),
  throughput: z.object({
    total_requests: countSchema,
    successful_requests: countSchema,
    requests_per_sec: amount,
  }),
  errors: z.object({ total: countSchema }),
  deadlock_count: countSchema,
  hang_count: countSchema,
  series: extra(
    z.array(
      z.object({
        at_secs: amount,
        requests_per_sec: amount,
        latency_ms: z.object({ p99: amount, count: countSchema }),
      }),
    ),
  ),
  latency_histogram: extra(z.string()),
  error: extra(z.object({ code: z.string() })),
});

export type SavedRun = z.infer<typeof savedRunSchema>;

/** `source` names the text in errors, which never quote it: the wrong file may hold secrets. */
export function parseSavedRun(text: string, source: string): SavedRun {
  const refuse = (reason: string): WorkbenchError =>
    new WorkbenchError({
      code: 'bad-file',
      message: `${source} is not the result of a run: ${reason}.`,
      hint: "Give a metrics.json from mcp-workbench or mcp-loadtest, a run's folder, or a stored run's id.",
    });
  let document: unknown;
  try {
    document = JSON.parse(text);
  } catch {
    throw refuse(text.trim() === '' ? 'it is empty' : 'it is not JSON, or is cut short');
  }
  const newer = z.object({ schema_version: z.number().gt(RESULT_SCHEMA_VERSION) }).safeParse(document);
  if (newer.success) {
    throw new WorkbenchError({
      code: 'bad-file',
      message: `${source} has schema_version ${newer.data.schema_version}, and this release reads up to ${RESULT_SCHEMA_VERSION}.`,
      hint: 'Update mcp-workbench to the release that wrote it.',
    });
  }
  const parsed = savedRunSchema.safeParse(document);
  if (parsed.success) return parsed.data;
  const fields = parsed.error.issues.map(({ path }) => path.join('.')).filter(Boolean);
  const more = fields.length > PROBLEMS_SHOWN ? ' and more' : '';
  throw refuse(
    fields.length > 0
      ? `it has no valid ${fields.slice(0, PROBLEMS_SHOWN).join(', ')}${more}`
      : 'it is not a JSON object',
  );
}

export function latencySamples({ latency_ms, throughput }: SavedRun): number {
  return latency_ms.count ?? throughput.successful_requests;
}

/** Why a run's latency says nothing of its server, as the end of a sentence about the run. */
export function flawOf(run: SavedRun): string | undefined {
  if (run.error) return run.error.code === 'interrupted' ? 'was interrupted' : 'could not run to its end';
  if (run.throughput.successful_requests === 0) return 'has no successful call';
  return latencySamples(run) === 0 ? 'has no latency samples' : undefined;
}
