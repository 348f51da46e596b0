import type { Finding } from '../../../shared/findings.ts';
import { countOf, formatMs } from '../../../shared/wording.ts';
import type { Trouble } from '../engine/call-log.ts';
import type { LoadRun } from '../engine/load-run.ts';
import type { Operation } from '../engine/operation.ts';

/** The calls that were answered with an error, and those that came back late. */
export function callFindings(run: LoadRun, failuresAreErrors: boolean): Finding[] {
  const { failed } = run.recorder.log;
  return [
    ...[...failed].map(([operation, trouble]) => failureFinding(run, operation, trouble, failuresAreErrors)),
    ...slowFindings(run),
  ];
}

export function slowFindings(run: LoadRun): Finding[] {
  return [...run.recorder.log.slow].map(([operation, trouble]) => slowFinding(run, operation, trouble));
}

function failureFinding(run: LoadRun, operation: Operation, trouble: Trouble, isError: boolean): Finding {
  const tool = run.redactor.name(operation.name);
  const [first, ...others] = trouble.replies;
  return {
    kind: 'call-failed',
    severity: isError ? 'error' : 'warning',
    tool,
    summary: `${countOf(trouble.count, 'call')} to ${tool} failed: ${first}`,
    hint: hintForFailure(run, operation),
    evidence: {
      observations: others.map((reply) => `Another error: ${reply}`),
      calls: trouble.calls,
      stderr: run.links.first?.server.process?.log.tail() || undefined,
    },
  };
}

function hintForFailure(run: LoadRun, { kind, name, tally }: Operation): string {
  if (tally.successes > 0) {
    return 'Other calls to it succeeded. If it passes with one call at a time, look for a limit, or for state that overlapping calls share.';
  }
  if (kind !== 'tool')
    return `No call to it succeeded. Check its ${kind === 'resource' ? 'URI' : 'name and arguments'}.`;
  const required = run.links.first?.tools.find((tool) => tool.name === name)?.inputSchema?.required;
  const names = Array.isArray(required) ? run.redactor.code(required.join(', ')) : '';
  return `No call to it succeeded. Check the arguments (--args) against its input schema${names && `, which requires ${names}`}.`;
}

function slowFinding(run: LoadRun, operation: Operation, { count, calls, slowestMs }: Trouble): Finding {
  const tool = run.redactor.name(operation.name);
  const threshold = formatMs(run.recorder.patience.hangThresholdMs);
  return {
    kind: 'slow',
    severity: 'warning',
    tool,
    summary: `${countOf(count, 'call')} to ${tool} took longer than ${threshold}, the slowest ${formatMs(slowestMs)}.`,
    hint: 'If that is expected, send progress notifications or raise the hang threshold. deadlock-probe with --grace-period 0s shows where the time goes.',
    evidence: { observations: [], calls },
  };
}
