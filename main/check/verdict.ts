import type { Finding, Trigger } from '../../shared/findings.ts';
import type { RunResult } from '../../shared/run-result.ts';
import { countOf, someOf } from '../../shared/wording.ts';

const WHEN: Record<Trigger, string> = {
  'first-call': 'on the first call',
  'after-n-calls': 'after a number of calls',
  overlap: 'when calls overlap',
  'after-error': 'after a call that fails',
  'after-cancel': 'after a call is cancelled',
  'large-request': 'on a large request',
  'non-ascii': 'on text that is not ASCII',
};

/** The first fault, or else how much was tried. */
export function checkVerdict({ findings, check }: Omit<RunResult, 'summary'>): string {
  const errors = findings.filter(({ severity }) => severity === 'error');
  const unchecked = findings.find(({ kind }) => kind === 'tools-not-checked');
  if (unchecked && errors.every((error) => error === unchecked)) return unchecked.summary;
  const [first, ...others] = errors;
  if (first) {
    const more = others.map(({ kind, tool }) => (tool ? `${kind} in ${tool}` : kind));
    return `${inPlainWords(first)}${more.length > 0 ? ` Also: ${someOf(more)}.` : ''}`;
  }
  const { experiments = [], tools = [] } = check ?? {};
  const ran = experiments.filter(({ status }) => status !== 'skipped').length;
  const answered = tools.filter(({ status }) => status === 'answered').length;
  const which = `${answered < tools.length ? `${answered} of ` : ''}${countOf(tools.length, 'tool')}`;
  const warnings = findings.filter(({ severity }) => severity === 'warning').length;
  return `No fault in ${countOf(ran, 'experiment')} on ${which}${warnings > 0 ? `, and ${countOf(warnings, 'warning')}` : ''}.`;
}

function inPlainWords({ kind, tool = 'The server', trigger, summary, evidence }: Finding): string {
  if (!trigger) return summary;
  if (kind === 'crashed') return `${tool} crashes ${WHEN[trigger]}.`;
  // Only a hang has a list of stacks, which may be empty.
  return evidence.stacks ? `${tool} hangs ${WHEN[trigger]}.` : summary;
}
