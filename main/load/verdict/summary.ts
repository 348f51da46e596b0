import type { RunResult } from '../../../shared/run-result.ts';
import { countOf, formatMs, formatRate, formatShare } from '../../../shared/wording.ts';
import type { Scenario } from '../scenarios/scenario.ts';

type Unsummarized = Omit<RunResult, 'summary'>;

/** The verdict in one sentence: the worst thing that happened, or else what was achieved. */
export function summarize(result: Unsummarized, scenario: Scenario): string {
  if (result.error) return result.error.message;
  return result.passed || scenario.judgesItself
    ? (scenario.verdict?.(result) ?? achievement(result))
    : worstFault(result, scenario);
}

function achievement({ throughput, latency_ms, errors }: Unsummarized): string {
  const { total_requests: total, requests_per_sec } = throughput;
  const failures = errors.total === 0 ? 'no errors' : `${formatShare(errors.total / total)} errors`;
  return `${countOf(total, 'call')} at ${formatRate(requests_per_sec)} a second, with a p99 of ${formatMs(latency_ms.p99)} and ${failures}.`;
}

function worstFault(result: Unsummarized, { everyCallMustSucceed, cancelsCalls }: Scenario): string {
  const { errors, throughput, scenario, findings, deadlock_count, hang_count } = result;
  const calls = `${countOf(throughput.total_requests, 'call')}${scenario.tool ? ` to ${scenario.tool}` : ''}`;
  const some = (count: number, fate: string): string | undefined =>
    count > 0 ? `${count.toLocaleString('en-US')} of ${calls} ${fate}.` : undefined;
  const [violation] = result.threshold_violations;
  const worst = findings.find(({ severity }) => severity === 'error');
  const failed = some(
    errors.total - hang_count - (cancelsCalls ? errors.by_category.Cancelled : 0),
    'failed',
  );
  const slow = some(hang_count, `took longer than ${formatMs(scenario.hang_threshold_ms ?? 0)}`);
  return (
    some(errors.by_category.Crash, 'ended in a crash of the server') ??
    some(deadlock_count, worst?.kind === 'overloaded' ? 'waited past the deadline' : 'never returned') ??
    (worst && worst.kind !== 'call-failed' ? worst.summary : undefined) ??
    (worst || everyCallMustSucceed || throughput.successful_requests === 0 ? (failed ?? slow) : undefined) ??
    (violation && `${violation.metric} must be ${violation.expected}, and is ${violation.actual}.`) ??
    failed ??
    'No call was made.'
  );
}
