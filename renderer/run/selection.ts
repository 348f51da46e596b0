import type { Finding } from '../../shared/findings.ts';
import type { Location, Stack } from '../../shared/stacks.ts';
import type { CallRecord } from '../../shared/timeline.ts';
import type { RunState } from './run-state.ts';

/** What the inspector shows: a call with the finding that explains it, either alone, or the server's stderr. */
export interface Selection {
  call?: CallRecord;
  finding?: Finding;
  stderr?: boolean;
}

/** What the user chose. It is kept by number, because a live run replaces its records. */
export type Choice = { call: number } | { finding: number } | 'stderr';

function findingFor(call: CallRecord, findings: Finding[]): Finding | undefined {
  return findings.find(({ evidence }) => evidence.calls?.includes(call.index));
}

export function stackFor(call: CallRecord, stacks: Stack[] = []): Stack | undefined {
  return stacks.find(({ request_ids }) => request_ids.includes(call.request_id));
}

/** Where this very call waits, which for one queued behind another is not its finding's place. */
export function placeOf(call: CallRecord, findings: Finding[]): Location | undefined {
  const finding = findingFor(call, findings);
  return stackFor(call, finding?.evidence.stacks)?.frames.find(({ own }) => own) ?? finding?.location;
}

/** With no choice made, a finished run opens its first stuck call, or else its first finding or call. */
export function select({ trace: { calls }, result }: RunState, choice: Choice | undefined): Selection {
  const findings = result?.findings ?? [];
  const ofCall = (call: CallRecord | undefined): Selection => ({
    call,
    finding: call && findingFor(call, findings),
  });
  const ofFinding = (finding: Finding | undefined): Selection => {
    const first = finding?.evidence.calls?.[0];
    return { finding, call: calls.find(({ index }) => index === first) };
  };

  if (choice === 'stderr') return { stderr: true };
  if (choice && 'call' in choice) return ofCall(calls.find(({ index }) => index === choice.call));
  if (choice) return ofFinding(findings[choice.finding]);
  if (!result) return {};
  const stuck = calls.find(({ outcome }) => outcome === 'deadlock');
  if (stuck) return ofCall(stuck);
  if (findings.length > 0) return ofFinding(findings[0]);
  return result.error ? {} : ofCall(calls[0]);
}
