import { setTimeout as sleep } from 'node:timers/promises';
import type { Connection } from '../../client/connection.ts';
import { answerTo, WITHHOLD } from '../../client/server-requests.ts';
import type { Subject } from '../subject.ts';
import type { Trial } from '../trial.ts';
import type { Experiment } from './experiment.ts';

const NAME = 'unanswered-request';
const POLL_MS = 10;
const MOST_ASKERS = 3;

/** A user may take minutes over a dialog. The call that asked must wait for that, and no other should. */
export const unansweredRequest: Experiment = {
  name: NAME,
  title: 'Calls while a request to the client is unanswered',
  async run(lab) {
    const askers = lab.subjects.filter(({ asks }) => asks).slice(0, MOST_ASKERS);
    const asksAtStart = lab.first.server.connection.evidence.serverRequests.latest.some(
      ({ method }) => method !== 'ping',
    );
    if (askers.length === 0 && !(asksAtStart && lab.subjects.length > 0))
      return lab.skip('the server asks nothing of its client');
    for (const asker of askers.length > 0 ? askers : [undefined]) {
      const others = lab.subjects.filter((subject) => !askers.includes(subject));
      const witnesses = others.length > 0 ? others : lab.subjects;
      await lab.trial((trial) => callMeanwhile(trial, asker, witnesses), { prepare: withholdFirstAnswer });
    }
  },
};

function withholdFirstAnswer(connection: Connection): void {
  connection.answer = (method) => {
    if (method === 'ping') return answerTo(method);
    connection.answer = answerTo;
    return WITHHOLD;
  };
}

async function callMeanwhile(
  trial: Trial,
  asker: Subject | undefined,
  witnesses: readonly Subject[],
): Promise<void> {
  const { serverRequests } = trial.link.server.connection.evidence;
  let waiting = true;
  const isAsked = async (): Promise<boolean> => {
    while (waiting && serverRequests.unanswered === 0) await sleep(POLL_MS);
    return serverRequests.unanswered > 0;
  };
  const stopWaiting = (): void => {
    waiting = false;
  };
  // A request that follows the handshake is on its way by the time that another has been answered.
  await trial.within(trial.link.session.ping());
  const askedAtStart = serverRequests.unanswered > 0;
  if (asker && !askedAtStart) trial.launch(asker, stopWaiting);
  else stopWaiting();
  const asked = await trial.within(isAsked());
  stopWaiting();
  if (!asked) return;
  trial.during({
    experiment: NAME,
    trigger: askedAtStart ? 'first-call' : 'overlap',
    seen: askedAtStart
      ? 'It takes one call, while the request that the server makes after its handshake is unanswered.'
      : 'It takes a second call, while the first waits for the client to answer.',
  });
  for (const witness of witnesses)
    if (witness === witnesses[0] || trial.hasRoom(witness)) await trial.call(witness);
}
