import type { Finding } from '../../../../shared/findings.ts';
import type { JsonObject } from '../../../../shared/json.ts';
import { countOf } from '../../../../shared/wording.ts';
import { describeDifference, divergenceFinding, RACE_HINT } from '../../../load/analysis/divergence.ts';
import type { Call } from '../../../load/engine/call.ts';
import { quoteReply } from '../../../load/engine/call-log.ts';
import type { Subject } from '../../subject.ts';
import { succeeded, type Trial } from '../../trial.ts';
import type { Experiment } from '../experiment.ts';
import { otherArguments, otherSide, type Side } from './support/contrast.ts';
import { quoteArguments } from './support/replies.ts';
import { comparisonOf, type Sample, Samples } from './support/samples.ts';

const NAME = 'nondeterministic';
/** Each set of arguments is both beside its like and beside the other, and first in series as often as last. */
const SIDES: readonly Side[] = [0, 1, 1, 0];
const BURSTS = { quick: 3, most: 12 };
const QUICK_MS = 30;
/** A server may take its calls in turn, so a slower tool gets only two at once until one of them is odd. */
const SLOW_MS = 300;
/** With as many calls in series, a value that is only random would seldom spare them all this often. */
const PROOF = { calls: 8, bursts: 3 };
const GENTLE_TOOLS = 1;
const MOST_NOTED = 3;
const PATHS_SHOWN = 3;

export const nondeterministic: Experiment = {
  name: NAME,
  title: 'Results at once beside results in series',
  async run(lab) {
    if (lab.request.concurrent < 2) return lab.skip('--concurrent is 1');
    const subjects = lab.subjects.filter(({ mustSucceed }) => mustSucceed);
    const sides = SIDES.slice(0, lab.request.concurrent);
    let noted = 0;
    await lab.sweep(lab.gentle ? subjects.slice(0, GENTLE_TOOLS) : subjects, async (trial, subject) => {
      const leastBursts = lab.gentle || subject.usualMs > QUICK_MS ? 1 : BURSTS.quick;
      const finding = await compare(trial, subject, sides, leastBursts);
      if (finding && (finding.severity === 'error' || (subject.readOnly && ++noted <= MOST_NOTED)))
        lab.report(finding, subject);
    });
  },
};

async function compare(
  trial: Trial,
  subject: Subject,
  sides: readonly Side[],
  leastBursts: number,
): Promise<Finding | undefined> {
  const samples = new Samples();
  const args = [subject.args, otherArguments(subject) ?? subject.args];
  const sideFor = (side: Side): Side => (args[side] === subject.args ? 0 : 1);
  const make = async (side: Side, burst: number): Promise<Call> => {
    const call = await (sideFor(side) === 0
      ? trial.call(subject)
      : trial.attempt(subject, args[1] as JsonObject));
    samples.add(sideFor(side), call, burst);
    return call;
  };
  const suspects = (): Sample[][] => [samples.swapped, samples.raced].filter(({ length }) => length > 0);

  await make(0, 0);
  if (sideFor(1) === 1 && !succeeded(await make(1, 0))) args[1] = subject.args;
  for (let burst = 1; burst <= BURSTS.most; burst++) {
    const group = burst === 1 && subject.usualMs > SLOW_MS ? sides.slice(0, 2) : sides;
    trial.during({ experiment: NAME, trigger: 'overlap', seen: `It takes ${group.length} calls at once.` });
    await trial.together(group.map((side) => make(side, burst)));
    // A clock or a counter has moved on for these too, which clears it.
    for (const side of group) if (suspects().length > 0) await make(side, 0);
    if (trial.incident || subject.retired) return undefined;
    if (isProof(samples.swapped)) return swapFinding(trial, subject, samples, args);
    if (isProof(samples.raced)) return raceFinding(trial, subject, samples, samples.raced);
    if (suspects().length === 0 && (burst >= leastBursts || !trial.hasRoom(subject, sides.length))) break;
  }
  return variationNote(trial, subject, samples);
}

function isProof(odd: readonly Sample[]): boolean {
  return odd.length >= PROOF.calls && new Set(odd.map(({ burst }) => burst)).size >= PROOF.bursts;
}

function raceFinding(trial: Trial, subject: Subject, samples: Samples, odd: readonly Sample[]): Finding {
  const side = odd.some((sample) => sample.side === 0) ? 0 : 1;
  const [atOnce, inSeries] = [comparisonOf(samples.atOnce, side, odd), comparisonOf(samples.inSeries, side)];
  return {
    ...divergenceFinding(subject.name, atOnce, inSeries, trial.link.server.redactor),
    trigger: 'overlap',
  };
}

/** Clocks, counters, ids and random values are no fault, but the user may not know of them. */
function variationNote(trial: Trial, subject: Subject, samples: Samples): Finding | undefined {
  const [atOnce, inSeries] = [comparisonOf(samples.atOnce, 0), comparisonOf(samples.inSeries, 0)];
  if (atOnce.odd.length === 0 || inSeries.compared < 2) return undefined;
  return {
    ...divergenceFinding(subject.name, atOnce, inSeries, trial.link.server.redactor),
    severity: 'info',
    hint: 'That is no fault in a clock, a counter, an id, a timing or a random value. Clients cannot cache such a result.',
  };
}

function swapFinding(trial: Trial, subject: Subject, samples: Samples, args: readonly JsonObject[]): Finding {
  const { redactor } = trial.link.server;
  const { swapped, atOnce, inSeries } = samples;
  const { side, call, differences } = swapped[0] as Sample;
  const [own, others] = [side, otherSide(side)].map((each) =>
    quoteArguments(args[each] as JsonObject, redactor),
  );
  const tool = redactor.name(subject.name);
  return {
    kind: 'nondeterministic',
    severity: 'error',
    tool,
    trigger: 'overlap',
    summary: `${swapped.length} of ${countOf(atOnce.length, 'overlapping call')} to ${tool} got the data of another call. In series each gets its own.`,
    hint: RACE_HINT,
    evidence: {
      observations: [
        `Beside a call with ${others}, the call with ${own} got: ${quoteReply(call, redactor)}`,
        ...differences.slice(0, PATHS_SHOWN).map((difference) => describeDifference(difference, redactor)),
        `None of ${countOf(inSeries.length, 'call')} in series did, before or after.`,
      ],
      calls: swapped.map((sample) => sample.call.index),
    },
  };
}
