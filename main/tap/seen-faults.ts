import type { Finding } from '../../shared/findings.ts';
import { formatMs } from '../../shared/wording.ts';

// The faults that show only between a real client and its server. Their texts come redacted.

function warning(kind: Finding['kind'], summary: string, hint: string, observations: string[] = []): Finding {
  return { kind, severity: 'warning', summary, hint, evidence: { observations } };
}

export function requestUnanswered(method: string, waitedMs: number): Finding {
  return warning(
    'request-unanswered',
    `The client left the server's ${method} request unanswered for ${formatMs(waitedMs)}.`,
    'A client must answer every request, with an error if it cannot serve it. In the server, send it only to a client that declared the capability, and give it a timeout.',
  );
}

export function timeoutNotCancelled(name: string, waitedMs: number, how: string): Finding {
  return warning(
    'timeout-not-cancelled',
    `The client gave up on ${name} after ${formatMs(waitedMs)} and did not cancel it, so the server was left working on it.`,
    'A client that stops waiting should send notifications/cancelled. In the server, give slow work a time limit of its own.',
    [`The client ${how}.`],
  );
}

export function unseenHang(name: string): Finding {
  return warning(
    'unexplained-hang',
    `A call to ${name} got no reply, and ended before its stacks could be taken.`,
    'Record it with --trace and replay that file, or lower --hang-threshold.',
  );
}

export function badClientMessage(problem: string, quote: string): Finding {
  return warning(
    'bad-client-message',
    `The client sent ${problem}: ${quote}`,
    'This is a fault of the client, or of a wrapper around it. A server may answer with an error, or not at all.',
  );
}

/** `diagnosis` is what the stacks showed while it was late. */
export function slowCall(name: string, index: number, ms: number, diagnosis: Finding | undefined): Finding {
  const { location, evidence } = diagnosis ?? {};
  const blocked = diagnosis?.kind === 'event-loop-blocked' && location;
  return {
    ...warning(
      blocked ? 'event-loop-blocked' : 'slow',
      `A call to ${name} took ${formatMs(ms)}${blocked ? ', and blocked the whole server meanwhile' : ''}.`,
      blocked
        ? diagnosis.hint
        : 'If that is expected, send progress notifications or raise --hang-threshold.',
    ),
    location,
    evidence: {
      ...evidence,
      observations: location ? ['The place is where it was when its stacks were taken.'] : [],
      calls: [index],
    },
  };
}

export function orphanProcess(seen: string): Finding {
  return warning(
    'orphan-process',
    `${seen} after the client closed its stdin.`,
    'Exit when stdin ends, and end every child first. Otherwise each session of a client leaves a process behind.',
  );
}

export const DIES_ON_DISCOVER = warning(
  'dies-on-discover',
  'The server exited when the client sent server/discover, which newer clients send first.',
  'Answer a method that the server does not know with error -32601, also before initialize.',
);

export const EXPIRED_SESSION = warning(
  'expired-session-status',
  'A request for a session that had ended got HTTP 400, and clients reconnect only on 404.',
  'Answer 404 to a session id that the server does not know.',
);
