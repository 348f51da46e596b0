import { z } from 'zod';
import type { ExperimentReport } from '../../shared/check.ts';
import { badUsage } from '../../shared/errors.ts';
import type { Job } from '../../shared/jobs.ts';
import { thresholdsSchema } from '../../shared/thresholds.ts';
import type { Frame } from '../../shared/timeline.ts';
import { runPlan } from '../load/run-plan.ts';
import type { Scenario } from '../load/scenarios/scenario.ts';
import { conduct } from './conduct.ts';
import { firstCall } from './experiments/first-call.ts';
import { EXPERIMENTS } from './experiments/index.ts';
import { Findings } from './findings.ts';
import { checkVerdict } from './verdict.ts';

/** The check is a scenario on the load engine, whose frames also carry its findings and its progress. */
export const checkJob: Job<'check'> = async ({ run: identity, ...request }, emit, signal) => {
  const { target, tools, write, read, silence } = request;
  const reports = plannedExperiments(request.only);
  let findings: Findings | undefined;
  const scenario: Scenario = {
    type: 'check',
    summary: 'Runs every quick experiment.',
    schema: z.unknown(),
    judgesItself: true,
    patience: () => request,
    describe: () => ({}),
    run: (_, run) => {
      findings = new Findings(request, run.report.findings);
      return conduct(request, run, findings, reports);
    },
    verdict: checkVerdict,
  };

  let progress = '';
  const emitWithNews = (frame: Frame): void => {
    const before = progress;
    progress = reports.map(({ status }) => status).join();
    emit({
      ...frame,
      findings: findings?.news(),
      experiments: progress === before ? undefined : structuredClone(reports),
    });
  };
  const thresholds = thresholdsSchema.parse({});
  const calls = { tools, write, read };
  return runPlan(
    { identity, target, scenario, calls, settings: calls, thresholds, strict: false, silence },
    emitWithNews,
    signal,
  );
};

/** Every other experiment builds on what the first calls show. */
function plannedExperiments(only: readonly string[]): ExperimentReport[] {
  const names = EXPERIMENTS.map(({ name }) => name);
  const unknown = only.find((name) => !names.includes(name));
  if (unknown !== undefined)
    throw badUsage(`There is no experiment "${unknown}".`, `--only takes ${names.join(', ')}.`);
  return EXPERIMENTS.filter(
    ({ name }) => only.length === 0 || only.includes(name) || name === firstCall.name,
  ).map(({ name, title }) => ({ name, title, status: 'waiting', calls: 0 }));
}
