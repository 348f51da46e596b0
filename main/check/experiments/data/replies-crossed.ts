import { WorkbenchError } from '../../../../shared/errors.ts';
import type { Finding } from '../../../../shared/findings.ts';
import type { JsonObject } from '../../../../shared/json.ts';
import { countOf } from '../../../../shared/wording.ts';
import { textOf } from '../../../load/engine/call-log.ts';
import type { Lab } from '../../lab.ts';
import { Listing, type Subject } from '../../subject.ts';
import { succeeded, type Trial } from '../../trial.ts';
import type { Experiment } from '../experiment.ts';
import { Contrast, otherArguments, otherSide, type Side } from './support/contrast.ts';
import { answers, quoteArguments } from './support/replies.ts';
import { type Delivery, TwoClients } from './support/two-clients.ts';

const NAME = 'replies-crossed';
const MOST_TOOLS = 4;
const QUOTE_CHARS = 200;
/** Tries that may be made for a second sighting, since quick calls do not always overlap. */
const MOST_TRIES = 5;
const QUICK_MS = 100;
/** So that a clock or a random value cannot pass for the mark of one side. */
const MORE_SAMPLES: readonly Side[] = [1, 0, 0, 1];
const HINT =
  'Clients all count their ids from the same number. Make a server and a transport for each session, or for each request if there are none, and key no shared table by request id alone.';

export const repliesCrossed: Experiment = {
  name: NAME,
  title: 'Two clients with the same ids at once',
  async run(lab) {
    if (!lab.run.target.url) return lab.skip('a server on stdio has one client');
    await lab.trial(async (trial) => {
      const clients = await joinTwo(trial);
      const [earlier, later] = clients?.links ?? [];
      const [hearsEarlier, hearsFirst] = await Promise.all([
        earlier && answers(trial, earlier),
        answers(trial),
      ]);
      trial.spoiled = !hearsFirst;
      if (hearsFirst === false && (await trial.link.server.process?.child.exitSoon())) {
        // A call to the dead server has its crash explained.
        trial.during({ experiment: NAME, seen: 'It takes a second client that connects.' });
        return trial.attempt(new Listing(), {});
      }
      if (clients && hearsEarlier === undefined && hearsFirst === undefined && (await answers(trial, later)))
        return lab.report(onlyLatestFinding(clients));
      if (!clients || !hearsEarlier || !hearsFirst) return lab.skip('the server takes one client at a time');
      // The longer that a call takes, the surer the overlap.
      const slowest = lab.subjects.filter(({ mustSucceed }) => mustSucceed).reverse();
      for (const subject of slowest.slice(0, lab.gentle ? 1 : MOST_TOOLS)) {
        if (trial.calls > 0 && !trial.hasRoom(subject, 6, 2)) continue;
        const finding = await cross(lab, trial, clients, subject);
        if (finding) lab.report(finding, subject);
        if (finding || trial.spoiled) return;
      }
    });
  },
};

async function joinTwo(trial: Trial): Promise<TwoClients | undefined> {
  try {
    return new TwoClients(trial, (await trial.join()).link, (await trial.join()).link);
  } catch (error) {
    if (error instanceof WorkbenchError) return undefined;
    throw error;
  }
}

/** A fault that comes twice with the same ids, and not with different ones. */
async function cross(
  lab: Lab,
  trial: Trial,
  clients: TwoClients,
  subject: Subject,
): Promise<Finding | undefined> {
  const args = [subject.args, otherArguments(subject) ?? subject.args];
  const contrast = new Contrast();
  const learn = async (side: Side): Promise<boolean> => {
    const call = await trial.attempt(subject, args[side] as JsonObject);
    if (succeeded(call)) contrast.learn(side, call.result as JsonObject);
    return succeeded(call);
  };
  if (args[1] !== subject.args && (await Promise.all([learn(0), learn(1)])).includes(false))
    args[1] = subject.args;
  const isSwapped = ({ side, result }: Delivery): boolean =>
    args[1] !== subject.args && result !== undefined && contrast.isOthers(side, result);
  const isWrong = (delivery: Delivery): boolean => isSwapped(delivery) || !delivery.result;
  const callTogether = (ids: 'same' | 'different'): Promise<Delivery[]> =>
    clients.callTogether(subject, args, ids, isSwapped);

  const rounds: Delivery[][] = [];
  const sightings = (): Delivery[][] => rounds.filter((round) => round.some(isWrong));
  const leastTries = lab.gentle || subject.usualMs > QUICK_MS ? 1 : 3;
  while (sightings().length < 2 && rounds.length < (sightings().length > 0 ? MOST_TRIES : leastTries)) {
    const round = await callTogether('same');
    rounds.push(round);
    if (round.some(isSwapped)) for (const side of MORE_SAMPLES) await learn(side);
  }
  trial.spoiled = rounds.flat().some(({ result, failure }) => !result && !failure?.answered);
  if (sightings().length < 2) return undefined;
  for (let control = 0; control < 2; control++)
    if ((await callTogether('different')).some(isWrong)) return undefined;
  const wrong = sightings().flat().filter(isWrong);
  if (wrong.some(({ failure }) => failure?.httpStatus === 429)) return undefined;
  return crossingFinding(
    lab,
    subject,
    args,
    wrong.find(isSwapped),
    wrong.filter(({ result }) => !result),
  );
}

function crossingFinding(
  { run: { redactor } }: Lab,
  subject: Subject,
  args: readonly JsonObject[],
  swapped: Delivery | undefined,
  lost: readonly Delivery[],
): Finding {
  const tool = redactor.name(subject.name);
  const sent = (side: Side): string => quoteArguments(args[side] as JsonObject, redactor);
  const failure = lost.find((delivery) => delivery.failure)?.failure;
  return {
    kind: 'replies-crossed',
    severity: 'error',
    tool,
    trigger: 'overlap',
    summary: `When two clients call ${tool} at once with the same request id, ${swapped ? "one gets the other's result" : `the server takes the calls for one, and one client gets ${failure ? 'an error' : 'no reply'}`}.`,
    hint: HINT,
    evidence: {
      observations: [
        swapped &&
          `Under id ${swapped.id}, one client sent ${sent(swapped.side)} and the other ${sent(otherSide(swapped.side))}. The first got: ${redactor.excerpt(textOf(swapped.result as JsonObject), QUOTE_CHARS)}`,
        failure && `A call failed: ${redactor.excerpt(failure.message, QUOTE_CHARS)}`,
        !swapped && `${countOf(lost.length, 'call')} got no result.`,
        'It happened twice. With different ids the same calls pass.',
      ].filter((sentence) => typeof sentence === 'string'),
    },
  };
}

function onlyLatestFinding({ links: [, later] }: TwoClients): Finding {
  const { connection, redactor } = later.server;
  const [stray] = connection.evidence.unknownIds.samples;
  return {
    kind: 'replies-crossed',
    severity: 'error',
    summary:
      'Once another client connects, the server sends its replies there, and the earlier clients get none.',
    hint: HINT,
    evidence: {
      observations: [
        'Two earlier clients got no answer to tools/list, while the latest did.',
        ...(stray
          ? [`The latest got a reply that it had not asked for: ${redactor.excerpt(stray, QUOTE_CHARS)}`]
          : []),
      ],
    },
  };
}
