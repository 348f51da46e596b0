import type { RunResult } from '../../shared/run-result.ts';
import { countOf, someOf } from '../../shared/wording.ts';

/** The verdict in one sentence. */
export function checkVerdict({ findings, check }: Omit<RunResult, 'summary'>): string {
  const errors = findings.filter(({ severity }) => severity === 'error');
  const unchecked = findings.find(({ kind }) => kind === 'tools-not-checked');
  if (unchecked && errors.every((error) => error === unchecked)) return unchecked.summary;
  if (errors.length > 0) {
    const faults = errors.map(
      ({ kind, tool, trigger }) => `${kind}${tool ? ` in ${tool}` : ''}${trigger ? ` (${trigger})` : ''}`,
    );
    return `${countOf(errors.length, 'fault')}: ${someOf(faults)}.`;
  }
  const { experiments = [], tools = [] } = check ?? {};
  const ran = experiments.filter(({ status }) => status !== 'skipped').length;
  const answered = tools.filter(({ status }) => status === 'answered').length;
  const which = `${answered < tools.length ? `${answered} of ` : ''}${countOf(tools.length, 'tool')}`;
  const warnings = findings.filter(({ severity }) => severity === 'warning').length;
  return `No fault in ${countOf(ran, 'experiment')} on ${which}${warnings > 0 ? `, and ${countOf(warnings, 'warning')}` : ''}.`;
}
