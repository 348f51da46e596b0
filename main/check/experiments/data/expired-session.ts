import type { Finding } from '../../../../shared/findings.ts';
import { isObject, parseJson } from '../../../../shared/json.ts';
import { STATELESS_VERSION } from '../../../../shared/protocol.ts';
import { BareSession, type Response } from '../../bare-session.ts';
import type { Lab } from '../../lab.ts';
import type { Trial } from '../../trial.ts';
import type { Experiment } from '../experiment.ts';

/** 404 is right, and the others say nothing of the session. */
const NO_FAULT = new Set([0, 404, 429, 502, 503, 504]);
const QUOTE_CHARS = 200;
const NO_SESSIONS = 'the server has no HTTP sessions';

export const expiredSession: Experiment = {
  name: 'expired-session-status',
  title: 'A request in a session that has ended',
  async run(lab) {
    const { version, transport } = lab.first.session.greeting;
    if (transport !== 'http' || version === STATELESS_VERSION) return lab.skip(NO_SESSIONS);
    await lab.trial(async (trial) => {
      const opened = await BareSession.during(trial, (session) =>
        outlast(lab, trial, session).then(() => true),
      );
      if (!opened) lab.skip('the server takes one client at a time');
    });
  },
};

async function outlast(lab: Lab, trial: Trial, session: BareSession): Promise<void> {
  if (!session.id) return lab.skip(NO_SESSIONS);
  const deleted = (await session.end())?.exchange.status;
  // A server may refuse, with 405, and the session then goes on.
  if (!deleted || deleted >= 300) return lab.skip('the server does not let a client end its session');
  const request = trial.link.session.prepare({ method: 'tools/list' });
  const ask = (id: number): Promise<Response | undefined> =>
    trial.within(session.post(request.text(id), request.headers));
  // The first may come while the session is still being closed.
  const response = isWrong(await ask(2)) ? await ask(3) : undefined;
  if (response && isWrong(response)) lab.report(statusFinding(lab, deleted, response));
}

/** A server that goes on serving the session fails no client. */
function isWrong(response: Response | undefined): boolean {
  if (!response || NO_FAULT.has(response.exchange.status)) return false;
  const replies = response.messages.map(parseJson).filter(isObject);
  return response.exchange.status >= 400 || replies.some(({ error }) => error);
}

function statusFinding({ run }: Lab, deleted: number, { exchange: { status }, messages }: Response): Finding {
  const body = run.redactor.excerpt(messages.join(' ').trim(), QUOTE_CHARS);
  return {
    kind: 'expired-session-status',
    severity: 'warning',
    summary: `A request in a session that has ended gets HTTP ${status}. Clients start a new session only on 404, so after a restart of the server they keep failing.`,
    hint: 'Answer 404 to an Mcp-Session-Id that is not known, and keep 400 for a request that has none.',
    evidence: {
      observations: [
        `DELETE ended a session of the check's own, with HTTP ${deleted}.`,
        `tools/list with its id then got HTTP ${status}${body && `: ${body}`}`,
      ],
    },
  };
}
