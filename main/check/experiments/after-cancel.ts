import { countOf } from '../../../shared/wording.ts';
import type { Subject } from '../subject.ts';
import type { Trial } from '../trial.ts';
import type { Experiment } from './experiment.ts';

const NAME = 'after-cancel';
/** As shares of a call's usual time. The first to be sent is the one that gets a lock, so it is cut off midway. */
const POINTS = [0.5, 0.1, 0, 0.8];
const MOST_ROUNDS = 8;
/** Slower calls are cancelled side by side, to try every point in the time allowed. */
const QUICK_MS = 100;
const INSTANT_MS = 10;

export const afterCancel: Experiment = {
  name: NAME,
  title: 'A call after one that is cancelled',
  run(lab) {
    // A call that can be cut off midway has the most to leave behind.
    const isInstant = ({ usualMs }: Subject): number => Number(usualMs < INSTANT_MS);
    const subjects = lab.subjectsOrListing.sort((a, b) => isInstant(a) - isInstant(b));
    return lab.sweep(subjects, (trial, subject) => cancelThenCall(trial, subject, subject));
  },
  reruns: ({ subject, rig }) => {
    const cancelled = rig.cancelled.has(subject) ? [subject] : [];
    const [latest] = [...rig.cancelled].filter((other) => other !== subject).slice(-1);
    return [...cancelled, ...(latest ? [latest] : [])].map(
      (victim) => (trial) => cancelThenCall(trial, victim, subject),
    );
  },
};

async function cancelThenCall(trial: Trial, victim: Subject, witness: Subject): Promise<void> {
  const groups = victim.usualMs < QUICK_MS ? POINTS.map((point) => [point]) : [POINTS];
  let cancelled = 0;
  for (let round = 0; round < MOST_ROUNDS * groups.length && !trial.incident; round++) {
    const points = groups[round % groups.length] as number[];
    if (round > 0 && !trial.hasRoom(victim, points.length + 1, 2)) return;
    cancelled += points.length;
    trial.during({
      experiment: NAME,
      trigger: NAME,
      seen: `It comes after ${countOf(cancelled, 'cancelled call')} to ${trial.link.server.redactor.name(victim.name)}.`,
    });
    await Promise.all(points.map((point) => trial.cancelAfter(victim, point * victim.usualMs)));
    await trial.call(witness);
  }
}
