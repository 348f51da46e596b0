import { INTERRUPTED } from '../../shared/errors.ts';
import type { Job } from '../../shared/jobs.ts';
import { thresholdsSchema } from '../../shared/thresholds.ts';
import { Servers } from '../diagnose/servers.ts';
import { Timeline } from '../diagnose/timeline.ts';
import { Redactor } from '../redaction/redactor.ts';
import { LoadRun, type RunSetup } from './engine/load-run.ts';
import { play } from './play.ts';
import { placeByRehearsal } from './rehearse.ts';
import { SCENARIOS } from './scenarios/index.ts';
import { StderrFile } from './stderr-file.ts';
import { buildResult, type Plan } from './verdict/result.ts';

/** Runs one scenario of a request that has been checked. It resolves with a result whatever the server does. */
export const loadJob: Job<'load'> = async (request, emit, signal) => {
  const { type, ...given } = request.scenario;
  const scenario = SCENARIOS.find((candidate) => candidate.type === type);
  if (!scenario) throw new Error(`There is no scenario "${type}".`);
  const plan: Plan = {
    identity: request.run,
    scenario,
    settings: scenario.schema.parse(given),
    thresholds: thresholdsSchema.parse(request.thresholds ?? {}),
  };

  const { target, strict = false } = request;
  const { hang_timeout } = plan.thresholds;
  const patience = scenario.patience?.(plan.settings) ?? {
    hangThresholdMs: hang_timeout,
    gracePeriodMs: 2 * hang_timeout,
  };
  const redactor = Redactor.for(target, given);
  const timeline = new Timeline(emit);
  const stderrFile = request.run.stderrFile ? new StderrFile(request.run.stderrFile) : undefined;
  const onStderr = (text: string, session: number): void => {
    timeline.stderr(text);
    stderrFile?.write(text, session);
    if (request.run.teeStderr) process.stderr.write(text);
  };
  const servers = new Servers({ redactor, onStderr }, signal);
  const setup: RunSetup = { target, patience, strict, servers, timeline, redactor, signal };
  const run = new LoadRun(setup);

  const error = await play(run, plan);
  const { Timeout, Crash } = run.recorder.errors;
  if (!run.links.needsRehearsal) timeline.enter('stopping');
  await servers.stopAll(Timeout + Crash > 0 ? 'stuck' : 'sound');
  if (run.links.needsRehearsal && !signal.aborted) await placeByRehearsal(run, plan, setup);
  await stderrFile?.close();
  timeline.finish();
  return buildResult(run, plan, signal.aborted ? INTERRUPTED : error);
};
