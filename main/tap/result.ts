import type { RunIdentity } from '../../shared/jobs.ts';
import { isObject } from '../../shared/json.ts';
import type { ProcessSummary } from '../../shared/metrics.ts';
import type { RunResult } from '../../shared/run-result.ts';
import { TAP_SCENARIO } from '../../shared/tap.ts';
import type { ResourceSample } from '../../shared/timeline.ts';
import { countOf } from '../../shared/wording.ts';
import { describeServer } from '../diagnose/describe-server.ts';
import { cpuPctBetween, type Usage as Reading } from '../diagnose/resource-monitor.ts';
import type { Timeline } from '../diagnose/timeline.ts';
import { round } from '../load/engine/tally.ts';
import { emptyResult } from '../load/verdict/empty-result.ts';
import type { RecordingPlan } from './recording.ts';
import type { Sessions } from './sessions.ts';
import type { TappedProcess } from './tapped-process.ts';

const NAME_CHARS = 100;

export function tapResult(
  identity: RunIdentity,
  durationMs: number,
  { request, target, redactor }: RecordingPlan,
  { ledger, book, about, process, missedSome }: Sessions,
  measured: Pick<RunResult, 'process' | 'notes' | 'error'>,
): RunResult {
  const findings = book.all();
  const totals = ledger.totals();
  const operations = ledger.operations();
  const worst = findings.find(({ severity }) => severity === 'error');
  const said = (value: unknown): string | undefined =>
    typeof value === 'string' ? redactor.excerpt(value, NAME_CHARS) : undefined;
  const info = isObject(about.serverInfo) ? about.serverInfo : {};
  const { total_requests: total } = totals.throughput;
  const warnings = findings.length > 0 ? `, with ${countOf(findings.length, 'warning')}` : '';
  const stuck = totals.deadlock_count;
  const calm =
    stuck > 0
      ? `${stuck} of ${countOf(total, 'request')} never returned.`
      : total === 0
        ? `The client sent no request${warnings}.`
        : `No hang in ${countOf(total, 'request')}${warnings}.${missedSome ? ' Others were not recorded.' : ''}`;
  return {
    ...emptyResult(identity, durationMs),
    ...totals,
    ...measured,
    passed: !measured.error && !worst && stuck === 0,
    summary: measured.error?.message ?? worst?.summary ?? calm,
    scenario: {
      name: TAP_SCENARIO,
      hang_threshold_ms: request.hangThresholdMs,
      grace_period_ms: request.gracePeriodMs,
    },
    server: {
      ...describeServer(target, redactor, { pid: process?.pid }),
      ...(about.transport && { transport: about.transport }),
      protocol_version: said(about.version),
      name: said(info.name),
      version: said(info.version),
    },
    findings,
    operations,
    coverage: {
      called: operations.flatMap(({ kind, name }) => (kind === 'tool' ? name : [])),
      not_called: [],
    },
  };
}

/** The server's CPU and memory, frame by frame and over the whole run. */
export class Usage {
  #first: Reading | undefined;
  #last: Reading | undefined;
  #peakMb = 0;

  sample(process: TappedProcess | undefined, timeline: Timeline): ResourceSample[] {
    const [previous, latest] = [this.#last, process?.resources.latest];
    if (!latest || latest.rssMb === 0 || latest === previous) return [];
    this.#first ??= latest;
    this.#last = latest;
    this.#peakMb = Math.max(this.#peakMb, latest.rssMb);
    const cpu_pct = round(cpuPctBetween(previous ?? latest, latest), 1);
    return [{ at_ms: timeline.at(latest.at), cpu_pct, rss_mb: round(latest.rssMb, 1) }];
  }

  summary(): ProcessSummary {
    const [first, last] = [this.#first, this.#last];
    return {
      peak_rss_mb: round(this.#peakMb, 1),
      final_rss_mb: round(last?.rssMb ?? 0, 1),
      avg_cpu_pct: first && last ? round(cpuPctBetween(first, last), 1) : 0,
    };
  }
}
