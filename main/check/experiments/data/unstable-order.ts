import type { Finding } from '../../../../shared/findings.ts';
import type { Tool } from '../../../../shared/jobs.ts';
import type { Lab } from '../../lab.ts';
import type { Trial } from '../../trial.ts';
import type { Experiment } from '../experiment.ts';

const NAME = 'unstable-order';
/** Two tools that are shuffled keep their order half of the time. */
const LISTINGS = { most: 8, gentle: 3 };
const NAMES_SHOWN = 4;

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
      const finding = orderFinding(lab, first.tools, tools, lab.gentle ? 'session' : 'process');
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
    const finding = orderFinding(lab, link.tools, tools, 'listing');
    if (finding) return lab.report(finding);
  }
}

/** A list with other tools in it has rightly changed. */
function orderFinding(
  { run: { redactor } }: Lab,
  before: readonly Tool[],
  after: readonly Tool[],
  between: 'listing' | 'session' | 'process',
): Finding | undefined {
  const from = before.findIndex(({ name }, index) => name !== after[index]?.name);
  const contents = (tools: readonly Tool[]): string =>
    tools
      .map(({ name, description }) => JSON.stringify([name, description]))
      .sort()
      .join();
  if (from < 0 || contents(before) !== contents(after)) return undefined;
  const names = (tools: readonly Tool[]): string =>
    tools
      .slice(from, from + NAMES_SHOWN)
      .map(({ name }) => redactor.name(name))
      .join(', ');
  return {
    kind: 'unstable-order',
    severity: 'warning',
    summary: `The same tools come in another order from one ${between} to the next, which defeats a model's prompt cache.`,
    hint: 'Sort the tools by name, or keep them in a list. A set, a Go map and tools that register as they finish loading have no fixed order.',
    evidence: {
      observations: [`At place ${from + 1} it first had ${names(before)}.`, `Then it had ${names(after)}.`],
    },
  };
}
