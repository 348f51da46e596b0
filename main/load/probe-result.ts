import type { ErrorReport } from '../../shared/error-report.ts';
import type { Finding } from '../../shared/findings.ts';
import type { ProbeRequest, RunIdentity } from '../../shared/jobs.ts';
import { RESULT_SCHEMA_VERSION, type RunResult } from '../../shared/run-result.ts';
import type { CallRecord } from '../../shared/timeline.ts';
import { countOf, formatMs } from '../../shared/wording.ts';
import { measureCalls } from './call-metrics.ts';

export interface ProbeOutcome {
  run: RunIdentity;
  durationMs: number;
  request: ProbeRequest;
  server: RunResult['server'];
  usage?: RunResult['process'];
  calls: readonly CallRecord[];
  findings: Finding[];
  error?: ErrorReport;
}

export async function probeResult(outcome: ProbeOutcome): Promise<RunResult> {
  const { run, request, server, usage, calls, findings, error } = outcome;
  const metrics = await measureCalls(calls);
  const clean =
    !error && metrics.errors.total === 0 && !findings.some(({ severity }) => severity === 'error');
  return {
    schema_version: RESULT_SCHEMA_VERSION,
    run_id: run.id,
    started_at: run.startedAt,
    duration_secs: Math.round(outcome.durationMs) / 1_000,
    scenario: {
      name: 'deadlock_probe',
      tool: request.tool,
      concurrent: request.concurrent,
      hang_threshold_ms: request.hangThresholdMs,
      grace_period_ms: request.gracePeriodMs,
    },
    server,
    ...metrics,
    process: usage ?? { peak_rss_mb: 0, final_rss_mb: 0, avg_cpu_pct: 0 },
    passed: clean && calls.length > 0,
    threshold_violations: [],
    summary: error?.message ?? verdict(outcome),
    findings,
    error,
  };
}

function verdict({ request, calls }: ProbeOutcome): string {
  if (calls.length === 0) return 'The server hangs at start-up.';
  const some = (test: (call: CallRecord) => boolean, fate: string): string | undefined => {
    const { length } = calls.filter(test);
    return length > 0
      ? `${length} of ${countOf(calls.length, 'call')} to ${request.tool} ${fate}.`
      : undefined;
  };
  return (
    some(({ category }) => category === 'Crash', 'ended in a crash of the server') ??
    some(({ outcome }) => outcome === 'deadlock', 'never returned') ??
    some(({ outcome }) => outcome === 'error', 'failed') ??
    some(({ outcome }) => outcome === 'slow', `took longer than ${formatMs(request.hangThresholdMs)}`) ??
    `No hang: ${request.tool} answered ${countOf(calls.length, 'call')}${calls.length > 1 ? ' at once' : ''}.`
  );
}
