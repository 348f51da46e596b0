import type { Finding } from '../../../../shared/findings.ts';
import { countOf, formatMs, listOf } from '../../../../shared/wording.ts';
import { HANDLE_NAMES } from '../../../load/analysis/leak-findings.ts';
import type { Lab } from '../../lab.ts';
import type { Subject } from '../../subject.ts';
import type { Trial } from '../../trial.ts';
import type { Experiment } from '../experiment.ts';
import { describeHandles, type Handle, listHandles, newHandles } from './handles.ts';
import { LINUX_ONLY, processOf, REST_MS, UNSEEN } from './levels.ts';

const NAME = 'cancel-ignored';
const LEAST_CALL_MS = 20;
const WIDTH = 3;
const ROUNDS = 3;
/** As shares of a call's usual time: each wait for it to open something, and the time that it gets to let go. */
const STEP = 0.3;
const LOOKS = 2;
const GRACE = { share: 0.4, leastMs: 200 };

export const cancelIgnored: Experiment = {
  name: NAME,
  title: 'What cancelled calls leave open',
  async run(lab) {
    if (lab.gentle) return lab.skip(UNSEEN);
    if (process.platform !== 'linux') return lab.skip(LINUX_ONLY);
    const slow = lab.subjects.filter(({ usualMs }) => usualMs >= LEAST_CALL_MS);
    if (slow.length === 0) return lab.skip('no call is slow enough to cancel midway');
    await lab.sweep(slow, (trial, subject) => examine(lab, trial, subject));
  },
};

async function examine(lab: Lab, trial: Trial, subject: Subject): Promise<void> {
  const width = Math.min(WIDTH, lab.request.concurrent);
  const isMost = ({ length }: readonly Handle[], calls = width): boolean => length > calls / 2;
  const outlived: Handle[] = [];
  trial.during({ experiment: NAME, seen: 'It comes among calls that are cancelled midway.' });
  for (let round = 1; round <= ROUNDS; round++) {
    trial.allow({ ms: Infinity, calls: Infinity });
    if (!trial.hasRoom(subject, round === 1 ? (ROUNDS + 1) * width : width)) return;
    const left = await cancelMidway(lab, trial, subject, width);
    if (!isMost(left)) return;
    outlived.push(...left);
    // What calls leave open when they run to their end is a pool, or another finding.
    if (round === 1 && isMost(await leftByWholeCalls(lab, trial, subject, width))) return;
  }
  trial.spoiled = true;
  await lab.run.pause(subject.usualMs);
  const calls = ROUNDS * width;
  if (isMost(await stillOpen(trial, outlived), calls)) await lab.run.pause(REST_MS);
  const kept = await stillOpen(trial, outlived);
  const forGood = isMost(kept, calls);
  lab.report(
    finding(lab.run.redactor.name(subject.name), subject, calls, forGood ? kept : outlived, forGood),
    subject,
  );
}

/** What the calls had opened when they were cancelled, and still held a while after the server had heard of it. */
async function cancelMidway(lab: Lab, trial: Trial, subject: Subject, width: number): Promise<Handle[]> {
  const { session } = trial.link;
  await processOf(trial).child.tree.refresh();
  const before = await listHandles(trial);
  let ended = false;
  const calls = Array.from({ length: width }, () =>
    trial.launch(subject, () => {
      ended = true;
    }),
  );
  let opened: Handle[] = [];
  for (let look = 0; look < LOOKS && opened.length < width; look++) {
    await lab.run.pause(STEP * subject.usualMs);
    opened = newHandles(before, await listHandles(trial));
  }
  trial.rig.cancelled.add(subject);
  for (const { requestId } of calls) session.cancel(requestId);
  if (ended || opened.length === 0 || !(await trial.within(session.ping()))) return [];
  await lab.run.pause(graceMs(subject));
  return stillOpen(trial, opened);
}

async function leftByWholeCalls(lab: Lab, trial: Trial, subject: Subject, width: number): Promise<Handle[]> {
  const before = await listHandles(trial);
  await trial.burst(subject, width);
  await lab.run.pause(GRACE.leastMs);
  return newHandles(before, await listHandles(trial));
}

async function stillOpen(trial: Trial, handles: readonly Handle[]): Promise<Handle[]> {
  const ids = new Set(handles.map(({ id }) => id));
  return (await listHandles(trial)).filter(({ id }) => ids.has(id));
}

function graceMs({ usualMs }: Subject): number {
  return Math.max(GRACE.leastMs, GRACE.share * usualMs);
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
