import { orderFinding } from '../../../diagnose/tool-order.ts';
import type { Lab } from '../../lab.ts';
import type { Trial } from '../../trial.ts';
import type { Experiment } from '../experiment.ts';

const NAME = 'unstable-order';
/** Two tools that are shuffled keep their order half of the time. */
const LISTINGS = { most: 8, gentle: 3 };

export const unstableOrder: Experiment = {
  name: NAME,
  title: 'The tools, listed again',
  async run(lab) {
    const { first } = lab;
    if (first.tools.length < 2) return lab.skip('there are fewer than two tools');
    if (first.server.connection.evidence.pagingLoops.has('tools/list')) return lab.skip('their pages loop');
    await lab.trial((trial) => listAgain(lab, trial));
    if (lab.listings.length === 0) await lab.trial(async () => {}, { fresh: true });
    for (const tools of lab.listings) {
      const finding = orderFinding(lab.run.redactor, first.tools, tools, lab.gentle ? 'session' : 'process');
      if (finding) return lab.report(finding);
    }
  },
};

async function listAgain(lab: Lab, trial: Trial): Promise<void> {
  const { link } = trial;
  for (let made = 0; made < LISTINGS[lab.gentle ? 'gentle' : 'most']; made++) {
    const tools = await trial.within(link.session.listTools());
    if (!tools) {
      trial.spoiled = true;
      return;
    }
    const finding = orderFinding(lab.run.redactor, link.tools, tools, 'listing');
    if (finding) return lab.report(finding);
  }
}
