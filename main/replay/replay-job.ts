import type { Job, RunIdentity } from '../../shared/jobs.ts';
import type { ReplayRequest } from '../../shared/replay.ts';
import { thresholdsSchema } from '../../shared/thresholds.ts';
import { runPlan } from '../load/run-plan.ts';
import type { Plan } from '../load/verdict/result.ts';
import { previewReplay } from './preview.ts';
import { ReplayScenario } from './replay-scenario.ts';

const NEW_ERROR_HINT =
  'The recording has no error there. If the call needs data or state from before the recording, give the server that first.';

export const replayJob: Job<'replay'> = async ({ run: identity, ...request }, emit, signal) => {
  const { redacted } = previewReplay(request);
  const result = await runPlan(planFor(request, identity, new ReplayScenario(request)), emit, signal);
  return {
    ...result,
    findings: result.findings.map((finding) =>
      finding.kind === 'call-failed' ? { ...finding, hint: NEW_ERROR_HINT } : finding,
    ),
    details: { ...result.details, trace: request.script.file, redacted },
  };
};

export function planFor(request: ReplayRequest, identity: RunIdentity, scenario: ReplayScenario): Plan {
  return {
    identity,
    target: request.target,
    scenario,
    calls: secretsOf(request),
    settings: undefined,
    thresholds: thresholdsSchema.parse({}),
    strict: false,
    silence: [],
  };
}

/** The replacements under a name that makes a redactor hide them. */
export function secretsOf({ replacements }: ReplayRequest): unknown {
  const values = Object.values(replacements);
  return { secrets: values.map((value) => (typeof value === 'number' ? String(value) : value)) };
}
