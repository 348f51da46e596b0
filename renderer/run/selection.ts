import type { Finding } from '../../shared/findings.ts';
import type { Location, Stack } from '../../shared/stacks.ts';
import type { CallRecord } from '../../shared/timeline.ts';
import { experimentsOf } from './experiments.ts';
import { findingsOf, isUntested, type RunState } from './run-state.ts';

export type Panel = 'findings' | 'call' | 'experiments' | 'tools' | 'stderr';

/** What the inspector shows. A call comes with the finding that explains it. */
export interface Selection {
  panel: Panel;
  call?: CallRecord;
  finding?: Finding;
}

/** What the user chose. It is kept by number or by key, because a live run replaces its records. */
export type Choice = { call: number } | { finding: string } | Panel;

export function keyOf({ kind, tool, trigger, summary }: Finding): string {
  return [kind, tool, trigger, summary].join();
}

function explains({ evidence }: Finding, call: CallRecord): boolean {
  return evidence.calls?.includes(call.index) ?? false;
}

/** A check's finding tells of the smallest rerun. The hang that led to it is known only by its tool. */
function findingFor(call: CallRecord, findings: Finding[]): Finding | undefined {
  const own = findings.find((finding) => explains(finding, call));
  if (own || call.outcome !== 'deadlock') return own;
  const hangs = findings.filter(
    ({ tool, kind, evidence }) =>
      tool === call.tool && kind !== 'call-failed' && kind !== 'slow' && evidence.calls,
  );
  return hangs.length === 1 ? hangs[0] : undefined;
}

/** Request ids repeat from process to process, so only a call that the finding names has a stack in it. */
export function stackFor(call: CallRecord, finding: Finding): Stack | undefined {
  if (!explains(finding, call)) return undefined;
  return finding.evidence.stacks?.find(({ request_ids }) => request_ids.includes(call.request_id));
}

/** Where this very call waits, which for one queued behind another is not its finding's place. */
export function placeOf(call: CallRecord, findings: Finding[]): Location | undefined {
  const finding = findingFor(call, findings);
  return finding && (stackFor(call, finding)?.frames.find(({ own }) => own) ?? finding.location);
}

/** With no choice made it is the worst finding, or else what a check has covered, or else the first call. */
export function select(run: RunState, choice: Choice | undefined): Selection {
  const { calls } = run.trace;
  const findings = findingsOf(run);
  const ofCall = (call: CallRecord | undefined): Selection => {
    const finding = call && findingFor(call, findings);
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
  if (run.status === 'passed' && run.result?.check) return { panel: 'tools' };
  if (experimentsOf(run).length > 0) return { panel: 'experiments' };
  return ofCall(run.result && !run.result.error ? calls[0] : undefined);
}
