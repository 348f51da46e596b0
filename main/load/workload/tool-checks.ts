import { messageOf } from '../../../shared/errors.ts';
import type { Tool } from '../../../shared/jobs.ts';
import type { JsonObject } from '../../client/json-rpc.ts';
import type { Check } from '../../schema/validator.ts';
import type { LoadRun } from '../engine/load-run.ts';
import type { Operation } from '../engine/operation.ts';

/** Whether arguments may be sent. If not, it has reported why and halted the run. */
export type Admit = (args: unknown) => boolean;

/** `[validation] strict`: arguments off the input schema fail the run, and results off the output schema warn. */
export async function checkStrictly(run: LoadRun, tool: Tool, operation: Operation): Promise<Admit> {
  const { compileCheck } = await import('../../schema/validator.ts');
  const { redactor, report } = run;
  const name = redactor.name(tool.name);
  const compile = (schema: JsonObject | undefined, subject: string): Check | undefined => {
    try {
      return schema && compileCheck(schema, subject);
    } catch (error) {
      report.notes.push(
        `The schema for the ${subject} of ${name} cannot be used: ${redactor.text(messageOf(error))}`,
      );
      return undefined;
    }
  };

  const checkResult = operation.judge ? undefined : compile(tool.outputSchema, 'structuredContent');
  if (checkResult) {
    let mismatches = 0;
    const evidence = { observations: [''] };
    operation.judge = ({ result, category }) => {
      const problem = result && !result.isError ? checkResult(result.structuredContent) : undefined;
      if (problem === undefined) return category;
      evidence.observations[0] = `Results that broke it: ${++mismatches}.`;
      if (mismatches > 1) return category;
      report.findings.push({
        kind: 'output-schema-mismatch',
        severity: 'warning',
        tool: name,
        summary: `A result of ${name} breaks its output schema: ${redactor.text(problem)}.`,
        hint: 'Clients that validate results discard these. Mend the result or the schema.',
        evidence,
      });
      return category;
    };
  }

  const checkArguments = compile(tool.inputSchema, 'args');
  return (args) => {
    const problem = checkArguments?.(args);
    if (problem === undefined) return true;
    if (!run.signal.aborted) {
      report.findings.push({
        kind: 'invalid-arguments',
        severity: 'error',
        tool: name,
        summary: `The arguments for ${name} break its input schema: ${redactor.text(problem)}.`,
        hint: 'Mend args in the config. To send such calls on purpose, turn off [validation] strict.',
        evidence: { observations: ['They were not sent, and the run ended there.'] },
      });
    }
    run.halt();
    return false;
  };
}
