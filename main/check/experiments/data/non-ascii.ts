import type { Finding } from '../../../../shared/findings.ts';
import type { Call } from '../../../load/engine/call.ts';
import { withMeta, withText } from '../../arguments/text-slot.ts';
import type { Step } from '../../incident.ts';
import type { Subject } from '../../subject.ts';
import { succeeded, type Trial } from '../../trial.ts';
import type { Experiment } from '../experiment.ts';
import { type Split, withSplitWrites } from './support/split-writes.ts';
import { faultOf, OPENING, type Pair, replyOf, TEXT, textFinding } from './support/text-faults.ts';

const NAME = 'non-ascii';
/** Holds the text's place, so that the other experiments' reruns of these calls have none of it. */
const PLAIN = `${OPENING}e`.padEnd(TEXT.length, ' plain');
const FORMS = {
  escaped: TEXT.replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`),
  raw: TEXT,
};
/** A result that only differs, such as a length or a hash, could be a random one. */
const PAIRS = { visible: 3, opaque: 8 };
const TOOLS = { split: 8, gentle: 2 };
const MOST_GAP_MS = 5_000;
const SEEN = {
  escaped: 'It takes non-ASCII text, even in \\u escapes.',
  raw: 'It takes non-ASCII text as plain UTF-8, which most clients send. The same text in \\u escapes passes.',
  split: 'It takes a character whose bytes arrive in two reads. Written in one piece, the request passes.',
};
const IN_TWO_READS: Step = {
  experiment: NAME,
  trigger: 'large-request',
  seen: 'It takes a request that arrives in two reads, as any large one does.',
};

export const nonAscii: Experiment = {
  name: NAME,
  title: 'Non-ASCII text: plain, escaped and split',
  async run(lab) {
    const all = lab.subjectsOrListing.filter(({ mayFail }) => !mayFail);
    const takers = all.filter((subject) => withText(subject, PLAIN));
    const subjects = takers.length > 0 ? takers : all.slice(0, 1);
    const split = splitWithin(lab.request.hangThresholdMs);
    let found = false;
    await lab.sweep(lab.gentle ? subjects.slice(0, TOOLS.gentle) : subjects, async (trial, subject) => {
      if (found || trial.spoiled) return;
      const splits = subjects.indexOf(subject) < (lab.gentle ? 1 : TOOLS.split) && !subject.asks;
      // What passes in two pieces passes in one, so a sound tool needs only two calls.
      const inTwo = splits
        ? await withSplitWrites(trial, split, () => compare(trial, subject, true))
        : undefined;
      if (inTwo?.length === 0) return;
      const [finding] = [...(trial.spoiled ? [] : await compare(trial, subject, false)), ...(inTwo ?? [])];
      if (finding) lab.report(finding, subject);
      found = finding?.severity === 'error';
    });
  },
  reruns: ({ subject, rig }) =>
    rig.hadNonAscii
      ? [
          async (trial) => {
            await sendPair(trial, subject, false);
            // A server may answer it, and then no other.
            await trial.call(subject);
            if (trial.incident || subject.asks) return;
            await withSplitWrites(trial, splitWithin(MOST_GAP_MS), () => sendPair(trial, subject, true));
          },
        ]
      : [],
};

/** The wait between the pieces must not make a call slow. */
function splitWithin(hangThresholdMs: number): Split {
  return { after: OPENING, mostGapMs: Math.min(MOST_GAP_MS, hangThresholdMs / 4) };
}

/** A fault that every pair shows, if there is one. */
async function compare(trial: Trial, subject: Subject, split: boolean): Promise<Finding[]> {
  const inArgument = withText(subject, PLAIN) !== undefined;
  const first = await sendPair(trial, subject, split);
  const fault = faultOf(first, inArgument);
  if (!fault) return [];
  const pair = async (rawFirst: boolean): Promise<boolean> => {
    const again: Partial<Pair> = {};
    for (const form of rawFirst ? (['raw', 'escaped'] as const) : (['escaped', 'raw'] as const)) {
      const call = await send(trial, subject, form, split);
      if (fault === 'differs' && replyOf(call) !== replyOf(first[form])) return false;
      again[form] = call;
    }
    // A server that serves nothing after the raw form is the investigator's to explain.
    if (fault === 'refused' && !succeeded(again.escaped as Call)) await trial.call(subject);
    return faultOf(again as Pair, inArgument) === fault;
  };
  for (let made = 1; made < PAIRS[fault === 'differs' ? 'opaque' : 'visible']; made++)
    if (!(await pair(made % 2 === 1))) return [];
  if (fault === 'refused' && subject.onRefusal(first.raw, trial.link.server.redactor)) return [];
  return [textFinding(subject, fault, first, split)];
}

async function sendPair(trial: Trial, subject: Subject, split: boolean): Promise<Pair> {
  const escaped = await send(trial, subject, 'escaped', split);
  return { escaped, raw: await send(trial, subject, 'raw', split) };
}

function send(trial: Trial, subject: Subject, form: keyof Pair, split: boolean): Promise<Call> {
  const step: Step = { experiment: NAME, trigger: NAME, seen: SEEN[split ? 'split' : form] };
  trial.during(split && form === 'escaped' ? IN_TWO_READS : step);
  trial.rig.hadNonAscii = true;
  const args = withText(subject, PLAIN);
  return trial.attempt(subject, args ?? subject.args, (request) =>
    (args ? request : withMeta(PLAIN)(request)).replace(PLAIN, FORMS[form]),
  );
}
