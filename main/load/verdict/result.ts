import { encodeIntoCompressedBase64 } from 'hdr-histogram-js';
import type { ErrorReport } from '../../../shared/error-report.ts';
import type { Finding } from '../../../shared/findings.ts';
import type { RunIdentity } from '../../../shared/jobs.ts';
import type { Totals } from '../../../shared/metrics.ts';
import type { RunResult } from '../../../shared/run-result.ts';
import { isSilenced, type Silence } from '../../../shared/silence.ts';
import type { Target } from '../../../shared/target.ts';
import type { Thresholds } from '../../../shared/thresholds.ts';
import { describeServer } from '../../diagnose/describe-server.ts';
import type { LoadRun } from '../engine/load-run.ts';
import type { Scenario } from '../scenarios/scenario.ts';
import { callFindings } from './call-findings.ts';
import { emptyResult } from './empty-result.ts';
import { gradeOf } from './grade.ts';
import { loadFindings } from './load-findings.ts';
import { summarize } from './summary.ts';
import { judgeThresholds } from './thresholds.ts';

const SEVERITIES: readonly Finding['severity'][] = ['error', 'warning', 'info'];

export interface Plan {
  identity: RunIdentity;
  target: Target;
  scenario: Scenario;
  /** The settings as the user wrote them, which may hold secrets. */
  calls: unknown;
  settings: unknown;
  thresholds: Thresholds;
  strict: boolean;
  silence: readonly Silence[];
}

export function buildResult(run: LoadRun, plan: Plan, error: ErrorReport | undefined): RunResult {
  const { recorder, report, redactor, links } = run;
  const { hangThresholdMs, gracePeriodMs } = recorder.patience;
  const described = plan.scenario.describe(plan.settings);
  const totals = recorder.totals();
  const heldLoad = run.generator.busyShare !== undefined;
  const { judgesItself } = plan.scenario;
  const callsFail = !judgesItself && failsOnCalls(totals, plan.scenario);
  const found = [
    ...report.findings,
    ...(judgesItself
      ? []
      : [...callFindings(run, callsFail), ...loadFindings(run, described.rate === undefined)]),
  ].sort((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity));
  const findings = found.filter((finding) => !isSilenced(finding, plan.silence));
  const silenced = found.filter((finding) => !findings.includes(finding));
  const measured = {
    ...totals,
    process: run.series.process(),
    operations: recorder.operations.map(({ kind, name, tally }) => ({
      kind,
      name: redactor.code(name),
      ...tally.summary(),
    })),
  };
  const thresholds = judgeThresholds(plan.thresholds, measured);
  const violations = thresholds.filter(({ met }) => !met).map(({ met: _, ...violation }) => violation);
  const result = {
    ...emptyResult(plan.identity, run.timeline.at()),
    scenario: {
      name: plan.scenario.type,
      ...described,
      hang_threshold_ms: hangThresholdMs,
      grace_period_ms: gracePeriodMs,
    },
    server: describeServer(run.target, redactor, {
      greeting: links.first?.session.greeting,
      pid: links.first?.server.process?.child.pid,
    }),
    ...report,
    ...measured,
    passed: !error && !callsFail && violations.length === 0 && findings[0]?.severity !== 'error',
    threshold_violations: violations,
    thresholds,
    findings,
    notes: [
      ...report.notes,
      ...silenced.map(
        ({ kind, tool }) => `The config silences ${kind}${tool ? ` for ${tool}` : ''}, which was found.`,
      ),
    ],
    grade: heldLoad ? gradeOf(totals, totals.errors.by_category.Cancelled - recorder.missed) : undefined,
    missed_count: recorder.missed || undefined,
    series: run.series.points,
    latency_histogram:
      totals.latency_ms.count > 0 ? encodeIntoCompressedBase64(recorder.overall().histogram) : undefined,
    coverage: coverageOf(run),
    error,
  };
  return { ...result, summary: summarize(result, plan.scenario) };
}

function failsOnCalls({ throughput, errors }: Totals, scenario: Scenario): boolean {
  const { everyCallMustSucceed, cancelsCalls } = scenario;
  const meant = cancelsCalls ? errors.by_category.Cancelled : 0;
  const tolerated = everyCallMustSucceed ? 0 : errors.by_category.ServerError + errors.by_category.Hang;
  return throughput.successful_requests + meant === 0 || errors.total > tolerated + meant;
}

function coverageOf({ links, recorder, redactor }: LoadRun): RunResult['coverage'] {
  const used = recorder.operations.filter(({ kind, tally }) => kind === 'tool' && tally.total > 0);
  const called = new Set(used.map(({ name }) => name));
  const listed = links.first?.tools.map(({ name }) => name);
  const names = (wanted: boolean): string[] =>
    (listed ?? []).filter((name) => called.has(name) === wanted).map((name) => redactor.name(name));
  return listed && { called: names(true), not_called: names(false) };
}
