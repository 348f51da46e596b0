import { quoteReply } from '../../../load/engine/call-log.ts';
import { compileResultCheck, mismatchFinding } from '../../../load/workload/tool-checks.ts';
import type { Experiment } from '../experiment.ts';
import { otherArguments } from './support/contrast.ts';
import { quoteArguments } from './support/replies.ts';

/** The SDKs check a result themselves, and send an error in its place. */
const CAUGHT_BY_SERVER =
  /output validation error|invalid structured content|but no structured (?:content|output)/i;
const GENTLE_TOOLS = 4;
const QUICK_MS = 100;
const QUOTE_CHARS = 200;

export const outputSchema: Experiment = {
  name: 'output-schema-mismatch',
  title: 'Results beside their output schemas',
  async run(lab) {
    const { run } = lab;
    const subjects = lab.subjects.filter(({ tool }) => tool.outputSchema);
    if (subjects.length === 0) return lab.skip('no tool that can be called has an output schema');
    await lab.sweep(lab.gentle ? subjects.slice(0, GENTLE_TOOLS) : subjects, async (trial, subject) => {
      const check = await compileResultCheck(run, subject.tool);
      const varies = subject.readOnly && subject.usualMs < QUICK_MS && !lab.gentle;
      const others = varies ? [...subject.candidates, otherArguments(subject) ?? subject.args] : [];
      for (const args of new Set([subject.args, ...others])) {
        const call = await trial.attempt(subject, args);
        const { result } = call;
        const reply = quoteReply(call, run.redactor);
        const finding =
          (!result || result.isError) && CAUGHT_BY_SERVER.test(reply)
            ? mismatchFinding(run, subject.tool, 'the server found that itself, and sent an error', 'error')
            : check?.(result, 'error');
        if (!finding) continue;
        const structured = JSON.stringify(result?.structuredContent);
        const got = structured ? run.redactor.excerpt(structured, QUOTE_CHARS) : reply;
        finding.evidence.observations.push(`The call with ${quoteArguments(args, run.redactor)} got: ${got}`);
        return lab.report(finding, subject);
      }
    });
  },
};
