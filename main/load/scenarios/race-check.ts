import { z } from 'zod';
import { MAX_CONCURRENT } from '../../../shared/defaults.ts';
import { countOf } from '../../../shared/wording.ts';
import { compareResults, divergenceFinding } from '../analysis/divergence.ts';
import type { Call } from '../engine/call.ts';
import { toolFields } from '../workload/settings.ts';
import { fixedToolCall } from '../workload/step.ts';
import { defineScenario } from './scenario.ts';

const CALLS_IN_SERIES = 5;

export const raceCheck = defineScenario({
  type: 'race_check',
  summary: 'Makes identical calls at once, and shows where their results differ.',
  schema: z.strictObject({
    ...toolFields,
    concurrent: z.int().min(2).max(MAX_CONCURRENT).default(10).describe('How many calls at once.'),
  }),
  everyCallMustSucceed: true,
  describe: ({ tool, concurrent }) => ({ tool, concurrent }),
  async run(settings, run) {
    const link = await run.links.open();
    const request = await fixedToolCall(run, link, settings);
    if (!request) return;
    run.recorder.log.keepAll = true;
    await link.server.process?.arm();
    const calls = await Promise.all(
      Array.from({ length: settings.concurrent }, () => run.call(link, request)),
    );
    const overlapping = compareResults(calls);
    if (overlapping.odd.length === 0) return;

    const inSeries: Call[] = [];
    while (inSeries.length < CALLS_IN_SERIES && link.stuck.length === 0 && !run.signal.aborted) {
      // These only explain the difference, so they stay out of the numbers.
      inSeries.push(await run.call(link, request, { warmUp: true }));
    }
    const series = compareResults(inSeries);
    const { report, redactor } = run;
    report.divergence_count = overlapping.odd.length;
    report.details.differing_paths = [...overlapping.paths.keys()].map((path) => redactor.text(path));
    report.details.differs_in_series = series.compared < 2 ? null : series.odd.length > 0;
    report.findings.push(divergenceFinding(settings.tool, overlapping, series, redactor));
  },
  verdict: ({ scenario: { tool, concurrent = 0 } }) =>
    `No race seen: ${countOf(concurrent, 'call')} to ${tool} at once gave the same result.`,
});
