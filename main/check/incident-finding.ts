import type { Finding, FindingKind, Trigger } from '../../shared/findings.ts';
import { countOf } from '../../shared/wording.ts';
import { describePlace } from '../diagnose/describe-stack.ts';
import { quoteReply } from '../load/engine/call-log.ts';
import type { Findings } from './findings.ts';
import type { Case } from './investigator.ts';

const REPLIES_QUOTED = 4;
const CALLS_LISTED = 50;
/** For a request that was lost while it was read, so that no handler shows in a stack. */
const READER_HINTS: Partial<Record<Trigger, string>> = {
  'large-request':
    'The request may never have reached its handler. A large one arrives in several reads: keep the bytes until a newline comes, with no limit that drops them in silence.',
  'non-ascii':
    'The request may never have reached its handler. Read it as UTF-8, count its length in bytes, and answer one that cannot be parsed with an error.',
};
const UNPLACED = new Set<FindingKind>(['handler-stuck', 'unexplained-hang']);

/** What the reruns showed. */
export type Evidence =
  | { outcome: 'repeated'; again: Case['observed'] }
  | { outcome: 'once'; reruns: number }
  /** The server cannot be restarted, and has not recovered. */
  | { outcome: 'lasting' }
  /** The server did not come up for them. */
  | { outcome: 'impossible' };

/** One finding for an incident: that of the smallest rerun which failed, or else its own. */
export function incidentFinding(
  { observed, experiment }: Case,
  evidence: Evidence,
  findings: Findings,
): Finding {
  const told = evidence.outcome === 'repeated' ? evidence.again : observed;
  const { incident } = told;
  const finding = incident.type === 'hang' ? hangFinding(told, observed) : failureFinding(told);
  const step = evidence.outcome === 'repeated' || evidence.outcome === 'lasting' ? incident.step : undefined;
  // A crash, or a failure that came twice, is no trick of a busy machine.
  const doubtful = evidence.outcome === 'once' && finding.kind !== 'crashed' && incident.failed.length < 2;
  const reruns = {
    repeated: [],
    once: [
      `It did not happen again in ${countOf('reruns' in evidence ? evidence.reruns : 0, 'rerun')}, so its trigger is not known.`,
    ],
    lasting: [
      'The server has not recovered, so nothing smaller could be tried. With --server the check can restart it.',
    ],
    impossible: ['The server could not be reached again, so its trigger is not known.'],
  }[evidence.outcome];
  const readerHint =
    !finding.location && UNPLACED.has(finding.kind) && step?.trigger && READER_HINTS[step.trigger];
  return {
    ...finding,
    hint: readerHint || finding.hint,
    tool: incident.subject.isTool ? finding.tool : undefined,
    severity: doubtful ? 'warning' : 'error',
    trigger: step?.trigger,
    reproduce: findings.commandFor(step?.experiment ?? experiment, {
      subjects: evidence.outcome === 'repeated' ? [...incident.rig.called] : [],
      probe:
        step?.probe === undefined
          ? undefined
          : { concurrent: step.probe, subject: incident.subject, args: incident.args },
    }),
    evidence: {
      ...finding.evidence,
      observations: [...(step ? [step.seen] : []), ...reruns, ...finding.evidence.observations],
    },
  };
}

/** Calls that are stuck together at several places have one cause, such as two locks taken in both orders. */
function hangFinding(told: Case['observed'], first: Case['observed']): Finding {
  const placed = [told, first].find(({ hangs }) => hangs.some(({ location }) => location)) ?? told;
  const [finding, ...others] = placed.hangs.toSorted((a, b) => Number(!a.location) - Number(!b.location)) as [
    Finding,
    ...Finding[],
  ];
  const elsewhere = others.flatMap(({ location, tool }) =>
    location ? `Calls to ${tool} are stuck with them, in ${describePlace(location)}.` : [],
  );
  return {
    ...finding,
    evidence: { ...finding.evidence, observations: [...elsewhere, ...finding.evidence.observations] },
  };
}

function failureFinding({ incident: { subject, failed, rig, step }, trial }: Case['observed']): Finding {
  const { redactor, process } = rig.link.server;
  const tool = redactor.name(subject.name);
  const [reply, ...others] = new Set(failed.slice(0, CALLS_LISTED).map((call) => quoteReply(call, redactor)));
  const made = trial.party.reduce((sum, member) => sum + member.madeTo(subject), 0);
  return {
    kind: 'call-failed',
    severity: 'error',
    tool,
    summary: `${failed.length} of ${countOf(made, 'call')} to ${tool} failed, with arguments that succeed at other times: ${reply}`,
    hint:
      step?.trigger === 'overlap'
        ? 'Clients send calls without waiting for the last. Look for a connection, file or variable that calls share, and queue them for it or give each its own.'
        : 'An agent takes this for a fault in its own arguments. Look for state that an earlier call leaves behind, such as a used-up pool or a stale connection.',
    evidence: {
      observations: others.slice(0, REPLIES_QUOTED).map((other) => `Another error: ${other}`),
      calls: failed.slice(0, CALLS_LISTED).map(({ index }) => index),
      stderr: process?.log.tail() || undefined,
    },
  };
}
