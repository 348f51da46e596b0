import { STATELESS_VERSION } from '../../../../shared/protocol.ts';
import { Listing } from '../../subject.ts';
import type { Experiment } from '../experiment.ts';
import { catchUp, diesOnUnknownMethods } from './support/replies.ts';

const NAME = 'reply-to-notification';

/** A reply to one is evidence on the connection, which is read after every trial. */
export const replyToNotification: Experiment = {
  name: NAME,
  title: 'Notifications that need no answer',
  async run(lab) {
    const { version, transport } = lab.first.session.greeting;
    if (version === STATELESS_VERSION && transport === 'http')
      return lab.skip('in this revision a client sends none over HTTP');
    const listing = new Listing();
    await lab.trial(async (trial) => {
      const { connection } = trial.link.server;
      const { requestId } = await trial.attempt(listing, {});
      // After one more request the first has surely ended for the server too.
      await trial.attempt(listing, {});
      trial.during({
        experiment: NAME,
        trigger: 'after-cancel',
        seen: 'It comes after a cancellation of a request that had already ended.',
      });
      await trial.within(connection.notify('notifications/cancelled', { requestId }));
      await trial.attempt(listing, {});
      // No client sends this one, so a server that stops at it is not accused.
      if (!diesOnUnknownMethods(lab))
        await trial.within(connection.notify('notifications/workbench/unknown', {}));
      await catchUp(trial);
    });
  },
};
