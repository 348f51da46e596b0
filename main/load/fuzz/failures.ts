import type { Finding } from '../../../shared/findings.ts';
import { countOf } from '../../../shared/wording.ts';
import { FIRST_ID } from '../../client/connection.ts';
import type { Session } from '../../client/session.ts';
import type { Redactor } from '../../redaction/redactor.ts';
import type { Input } from './input.ts';
import type { Shrunk } from './shrink.ts';
import type { Fate, Trial } from './trial.ts';

const INPUT_CHARS = 400;
const REPLY_CHARS = 200;
const INPUTS_SHOWN = 10;

export interface Failure {
  fate: Fate;
  finding: Finding;
  shrunk: Shrunk;
}

/** For a fault that the server lived through. */
export function replyFinding(
  input: Input,
  { fate, reply }: Trial,
  index: number,
  redactor: Redactor,
): Finding {
  const shared = {
    severity: 'error' as const,
    tool: input.tool && redactor.name(input.tool),
    evidence: {
      observations: [`The reply: ${redactor.excerpt(reply ?? 'none', REPLY_CHARS)}`],
      calls: [index],
    },
  };
  if (fate === 'accepted') {
    return {
      ...shared,
      kind: 'bad-input-accepted',
      summary: 'The server answered bad input with a success.',
      hint: input.raw
        ? 'Answer only messages that have "jsonrpc": "2.0" and an id. Refuse the others with -32600, or drop them.'
        : "Check the tool's name and its arguments first, and refuse with -32602 or isError.",
    };
  }
  return {
    ...shared,
    kind: 'call-failed',
    summary: `The server met bad input with ${fate === 'dropped' ? 'a broken connection' : 'a reply that is not JSON-RPC'}.`,
    hint: 'An error escapes the handler. Catch it, and answer with a JSON-RPC error.',
  };
}

/** The finding with its smallest failing input, and the same for programs. */
export function present(
  { fate, finding, shrunk }: Failure,
  session: Session,
  redactor: Redactor,
): { finding: Finding; detail: Record<string, string | boolean | Record<string, string | number>[]> } {
  const shown = shrunk.inputs.slice(-INPUTS_SHOWN).map(({ payload, scale, prepare }) => ({
    payload,
    ...(scale && { size: scale.size }),
    text: redactor.excerpt(prepare(session).text(FIRST_ID), INPUT_CHARS),
  }));
  const names = shrunk.inputs.slice(-INPUTS_SHOWN).map(nameOf);
  const { length } = shrunk.inputs;
  const earlier = length > INPUTS_SHOWN ? `${countOf(length - INPUTS_SHOWN, 'earlier input')}, then ` : '';
  const lead = shrunk.confirmed && shrunk.minimal ? 'The smallest failing input is' : 'It failed on';
  const observations = [
    ...shown.map(({ text }, index) => `${names[index]}: ${text || '(an empty line)'}`),
    ...(shrunk.minimal ? [] : ['The reruns ended early, so a smaller input may do.']),
    ...(shrunk.minimal && !shrunk.confirmed ? ['A fresh server did not fail on the same inputs again.'] : []),
  ];
  return {
    finding: {
      ...finding,
      summary: `${finding.summary} ${lead} ${earlier}${names.join(', then ')}.`,
      evidence: { ...finding.evidence, observations: [...observations, ...finding.evidence.observations] },
    },
    detail: { fate, minimal: shrunk.confirmed && shrunk.minimal, inputs: shown },
  };
}

function nameOf({ payload, scale }: Input): string {
  return scale ? `${payload} of ${countOf(scale.size, scale.unit)}` : payload;
}
