import type { Finding } from '../../../shared/findings.ts';
import { countOf } from '../../../shared/wording.ts';

/** Calls that were given up and then answered were queued, and no line of the server is to blame for them. */
export function backlogFinding(lateReplies: number): Finding {
  return {
    kind: 'overloaded',
    severity: 'error',
    summary: `The server is overloaded, not deadlocked: it answered ${countOf(lateReplies, 'call')} after the deadline.`,
    hint: 'Calls come faster than it serves them, and queue. Lower the load, or raise hang_timeout if such waits are acceptable.',
    evidence: { observations: [] },
  };
}

/** A server that takes one call at a time was still working through its queue when the time ran out. */
export function asBacklog(finding: Finding): Finding {
  const seen =
    'Replies were still arriving, so these calls may only be queued: the server takes one at a time.';
  return {
    ...finding,
    evidence: { ...finding.evidence, observations: [seen, ...finding.evidence.observations] },
  };
}
