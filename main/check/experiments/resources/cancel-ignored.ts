import type { Finding } from '../../../../shared/findings.ts';
import { countOf, formatMs, listOf } from '../../../../shared/wording.ts';
import { HANDLE_NAMES } from '../../../load/analysis/leak-findings.ts';
import type { Lab } from '../../lab.ts';
import type { Subject } from '../../subject.ts';
import type { Trial } from '../../trial.ts';
import type { Experiment } from '../experiment.ts';
import { describeHandles, type Handle, listHandles, newHandles } from './handles.ts';
import { LINUX_ONLY, processOf, REST_MS, UNSEEN } from './levels.ts';
import { stretched } from './stretched.ts';

const NAME = 'cancel-ignored';
const LEAST_CALL_MS = 20;
const WIDTH = 3;
const ROUNDS = 2;
const TRIES = 4;
const TIDYING = { looks: 20, ms: 100 };
const SCREEN_MS = 4_000;
const MOST_SUSPECTS = 4;
/** As shares of a call's usual time: each wait for it to open something, and the time that it gets to let go. */
const STEP = { share: 0.25, mostMs: 500 };
const LOOKS = 3;
const GRACE = { share: 0.25, leastMs: 200, mostMs: 1_000 };

export const cancelIgnored: Experiment = {
  name: NAME,
  title: 'What cancelled calls leave open',
  async run(lab) {
    if (lab.gentle) return lab.skip(UNSEEN);
    if (process.platform !== 'linux') return lab.skip(LINUX_ONLY);
    const slow = lab.subjects.filter(({ usualMs }) => usualMs >= LEAST_CALL_MS).reverse();
    if (slow.length === 0) return lab.skip('no call is slow enough to cancel midway');
    const suspects = new Set<Subject>();
    await lab.sweep(
      slow,
      async (trial, subject) => {
        if (isMost(await outliving(lab, trial, subject), widthOf(lab))) suspects.add(subject);
      },
      { room: { ms: stretched(lab, SCREEN_MS) } },
    );
    const followed = [...suspects].slice(0, MOST_SUSPECTS);
    await Promise.all(followed.map((subject) => lab.trial((trial) => follow(lab, trial, subject))));
  },
};

const widthOf = ({ request }: Lab): number => Math.min(WIDTH, request.concurrent);
const isMost = ({ length }: readonly Handle[], calls: number): boolean => length > calls / 2;

async function follow(lab: Lab, trial: Trial, subject: Subject): Promise<void> {
  const width = widthOf(lab);
  // The first calls fill a pool. What later ones leave open though they run to their end is another finding.
  await trial.burst(subject, width);
  const before = listHandles(trial);
  await trial.burst(subject, width);
  const stays = (): boolean => isMost(newHandles(before, listHandles(trial)), width);
  for (let look = 0; look < TIDYING.looks && stays(); look++) await lab.run.pause(TIDYING.ms);
  if (stays()) return;

  const outlived: Handle[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    const left = await outliving(lab, trial, subject);
    if (!isMost(left, width)) return;
    outlived.push(...left);
  }
  trial.spoiled = true;
  await lab.run.pause(subject.usualMs);
  const lasts = (): boolean => isMost(stillOpen(trial, outlived), ROUNDS * width);
  if (lasts()) await lab.run.pause(REST_MS);
  lab.report(
    finding(lab.run.redactor.name(subject.name), subject, ROUNDS * width, outlived, lasts()),
    subject,
  );
}

async function outliving(lab: Lab, trial: Trial, subject: Subject): Promise<Handle[]> {
  trial.allow({ ms: Infinity, calls: Infinity });
  for (let tries = 0; tries < TRIES && trial.hasRoom(subject, widthOf(lab)); tries++) {
    const left = await cancelMidway(lab, trial, subject);
    if (left) return left;
  }
  return [];
}

/**
 * What the calls had opened when they were cancelled, and still held a while after the server had heard of it.
 * Nothing if the look came too late to tell, as it can on a busy machine.
 */
async function cancelMidway(lab: Lab, trial: Trial, subject: Subject): Promise<Handle[] | undefined> {
  const { session } = trial.link;
  const width = widthOf(lab);
  trial.during({ experiment: NAME, seen: 'It comes among calls that are cancelled midway.' });
  await processOf(trial).child.tree.refresh();
  const before = listHandles(trial);
  const endsAt = performance.now() + subject.usualMs;
  let ended = false;
  const calls = Array.from({ length: width }, () =>
    trial.launch(subject, () => {
      ended = true;
    }),
  );
  let opened: Handle[] = [];
  for (let look = 0; look < LOOKS && opened.length < width; look++) {
    await lab.run.pause(Math.min(STEP.mostMs, STEP.share * subject.usualMs));
    opened = newHandles(before, listHandles(trial));
  }
  trial.rig.cancelled.add(subject);
  for (const { requestId } of calls) session.cancel(requestId);
  if (ended || performance.now() > endsAt) return undefined;
  if (opened.length === 0 || !(await trial.within(session.ping()))) return [];
  await lab.run.pause(graceMs(subject));
  // A second answer shows that the server has had a core since, on which to let go.
  await trial.within(session.ping());
  const left = stillOpen(trial, opened);
  const cameLate = performance.now() > endsAt && subject.usualMs > 2 * GRACE.leastMs;
  return cameLate && !isMost(left, width) ? undefined : left;
}

function stillOpen(trial: Trial, handles: readonly Handle[]): Handle[] {
  const ids = new Set(handles.map(({ id }) => id));
  return listHandles(trial).filter(({ id }) => ids.has(id));
}

function graceMs({ usualMs }: Subject): number {
  return Math.max(GRACE.leastMs, Math.min(GRACE.mostMs, GRACE.share * usualMs));
}

function finding(tool: string, subject: Subject, calls: number, left: Handle[], forGood: boolean): Finding {
  const names = listOf([...new Set(left.map(({ kind }) => HANDLE_NAMES[kind]))]);
  return {
    kind: NAME,
    severity: forGood ? 'error' : 'warning',
    tool,
    summary: forGood
      ? `Cancelled calls to ${tool} never release their ${names}, so these pile up.`
      : `Cancelled calls to ${tool} go on with their work, and hold ${names} until it ends.`,
    hint: "Hand the call's cancellation to what it starts (the handler's AbortSignal in TypeScript), and close or kill that in a finally block.",
    evidence: {
      observations: [
        `${countOf(calls, 'call')} were cancelled midway, and what they had opened was still there ${formatMs(forGood ? REST_MS : graceMs(subject))} later.`,
        'Calls that run to their end leave nothing behind.',
        ...describeHandles(left),
      ],
    },
  };
}
