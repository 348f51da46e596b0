import type { Finding, FindingKind } from '../../shared/findings.ts';
import type { Location, Stack } from '../../shared/stacks.ts';
import { isTapRequest } from '../../shared/tap.ts';
import type { CallRecord } from '../../shared/timeline.ts';
import { experimentsOf } from './experiments.ts';
import { findingsOf, isUntested, type RunState } from './run-state.ts';

export type Panel = 'findings' | 'call' | 'experiments' | 'tools' | 'stderr' | 'traffic';

/** What the inspector shows. A call comes with the finding that explains it. */
export interface Selection {
  panel: Panel;
  call?: CallRecord;
  finding?: Finding;
}

/** What the user chose. It is kept by number or by key, because a live run replaces its records. */
export type Choice = { call: number } | { finding: string } | Panel;

const NO_HANGS = new Set<FindingKind>(['crashed', 'call-failed', 'slow']);

export function keyOf({ kind, tool, trigger, summary }: Finding): string {
  return [kind, tool, trigger, summary].join();
}

function explains({ evidence }: Finding, call: CallRecord): boolean {
  return evidence.calls?.includes(call.index) ?? false;
}

/**
 * A check's finding names the calls of its smallest rerun. Any other call that never returned belongs to the one
 * finding that could explain it: that of its tool or, once all are known, the only one.
 */
function findingFor(call: CallRecord, run: RunState): Finding | undefined {
  const findings = findingsOf(run);
  const own = findings.find((finding) => explains(finding, call));
  if (own || call.outcome !== 'deadlock') return own;
  const alike = findings.filter(({ kind, evidence }) =>
    call.category === 'Crash' ? kind === 'crashed' : evidence.calls && !NO_HANGS.has(kind),
  );
  const ofTool = alike.filter(({ tool }) => tool === call.tool);
  const [only, another] = ofTool.length === 0 && hasVerdict(run) ? alike : ofTool;
  return another ? undefined : only;
}

function hasVerdict({ status }: RunState): boolean {
  return status === 'passed' || status === 'failed';
}

/** Request ids repeat from process to process, so only a call that the finding names has a stack in it. */
export function stackFor(call: CallRecord, finding: Finding): Stack | undefined {
  if (!explains(finding, call)) return undefined;
  return finding.evidence.stacks?.find(({ request_ids }) => request_ids.includes(call.request_id));
}

/** Where this very call waits, which for one queued behind another is not its finding's place. */
export function placeOf(call: CallRecord, run: RunState): Location | undefined {
  const finding = findingFor(call, run);
  if (!finding || (!explains(finding, call) && finding.tool !== call.tool)) return undefined;
  return stackFor(call, finding)?.frames.find(({ own }) => own) ?? finding.location;
}

/** With no choice made it is the worst finding, or else what a check has covered, or else the first call. */
export function select(run: RunState, choice: Choice | undefined): Selection {
  const { calls } = run.trace;
  const findings = findingsOf(run);
  const ofCall = (call: CallRecord | undefined): Selection => {
    const finding = call && findingFor(call, run);
    return { panel: finding ? 'findings' : 'call', call, finding };
  };
  const ofFinding = (
    finding = findings.find(({ severity }) => severity === 'error') ?? findings[0],
  ): Selection => {
    const first = finding?.evidence.calls?.[0];
    return { panel: 'findings', finding, call: calls.find(({ index }) => index === first) };
  };

  if (choice === 'findings') return ofFinding();
  if (choice === 'call') return { panel: 'call', call: calls[0] };
  if (typeof choice === 'string') return { panel: choice };
  if (choice && 'call' in choice) return ofCall(calls.find(({ index }) => index === choice.call));
  if (choice) return ofFinding(findings.find((finding) => keyOf(finding) === choice.finding));
  if (isUntested(run) && run.result?.check?.tools.length) return { panel: 'tools' };
  if (findings.length > 0) return ofFinding();
  if (isTapRequest(run.request)) return { panel: 'traffic' };
  if (run.status === 'passed' && run.result?.check) return { panel: 'tools' };
  if (experimentsOf(run).length > 0) return { panel: 'experiments' };
  return ofCall(run.result && !run.result.error ? calls[0] : undefined);
}
