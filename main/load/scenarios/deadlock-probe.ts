import { z } from 'zod';
import { durationField, positiveDurationField } from '../../../shared/config-fields.ts';
import { MAX_CONCURRENT } from '../../../shared/defaults.ts';
import { countOf } from '../../../shared/wording.ts';
import { blockedLoopFindings } from '../verdict/blocked-loop.ts';
import { toolFields } from '../workload/settings.ts';
import { fixedToolCall } from '../workload/step.ts';
import { defineScenario } from './scenario.ts';

export const deadlockProbe = defineScenario({
  type: 'deadlock_probe',
  summary: "Makes overlapping calls as a server's first calls, and diagnoses any that hang.",
  schema: z.strictObject({
    ...toolFields,
    concurrent: z.int().min(1).max(MAX_CONCURRENT).default(20).describe('How many calls at once.'),
    hang_threshold: positiveDurationField.prefault('5s').describe('A call is slow after this long.'),
    grace_period: durationField.prefault('10s').describe('It is a deadlock after this much more.'),
  }),
  everyCallMustSucceed: true,
  patience: (settings) => ({
    hangThresholdMs: settings.hang_threshold,
    gracePeriodMs: settings.grace_period,
  }),
  describe: ({ tool, concurrent }) => ({ tool, concurrent }),
  async run(settings, run) {
    const link = await run.links.open();
    const call = await fixedToolCall(run, link, settings);
    if (!call) return;
    run.recorder.log.keepAll = true;
    await link.server.process?.arm();
    link.liveness.start();
    await Promise.all(
      Array.from({ length: settings.concurrent }, async () => void (await run.call(link, call))),
    );
    link.liveness.stop();
    run.report.findings.push(...blockedLoopFindings(run, link, settings.tool));
  },
  verdict: ({ scenario: { tool, concurrent = 0 } }) =>
    `No hang: ${tool} answered ${countOf(concurrent, 'call')}${concurrent > 1 ? ' at once' : ''}.`,
});
