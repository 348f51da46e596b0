import { withMeta, withText } from '../arguments/text-slot.ts';
import type { Step } from '../incident.ts';
import type { Subject } from '../subject.ts';
import type { Trial } from '../trial.ts';
import type { Experiment } from './experiment.ts';

const NAME = 'large-request';
const KIB = 1024;
/** Each is just over a limit that readers and pipes often have. */
const SIZES_KIB = [4, 8, 16, 32, 64, 128, 256, 512, 1024];
const OVER = 200;
/** More than this in an argument may rightly take long, so larger requests carry it in `_meta`. */
const MOST_IN_ARGUMENT_KIB = 128;
const GENTLE_KIB = 128;
const AT_ONCE = 4;

export const largeRequest: Experiment = {
  name: NAME,
  title: 'Large requests and replies',
  async run(lab) {
    const subjects = lab.subjectsOrListing;
    const [quickest] = subjects;
    await lab.sweep(
      subjects.filter((subject) => subject === quickest || withText(subject, filler(MOST_IN_ARGUMENT_KIB))),
      async (trial, subject) => {
        const largest = subject === quickest && !lab.gentle ? Math.max(...SIZES_KIB) : GENTLE_KIB;
        await inTurn(trial, subject, [...new Set([MOST_IN_ARGUMENT_KIB, largest])]);
        if (lab.request.concurrent > 1 && trial.hasRoom(subject, AT_ONCE, 0))
          await atOnce(trial, subject, AT_ONCE);
      },
    );
  },
  reruns: ({ subject, rig }) =>
    rig.hadLargeRequest
      ? [
          async (trial) => {
            await inTurn(trial, subject, SIZES_KIB);
            for (let width = 2; width <= Math.min(AT_ONCE, rig.widest); width++)
              await atOnce(trial, subject, width);
          },
        ]
      : [],
};

/** The server may refuse a large request, but must then serve small ones. */
async function inTurn(trial: Trial, subject: Subject, sizesKib: readonly number[]): Promise<void> {
  for (const kib of sizesKib) {
    if (trial.incident) return;
    trial.during({ experiment: NAME, trigger: NAME, seen: `It takes a request of just over ${kib} KiB.` });
    const args = kib <= MOST_IN_ARGUMENT_KIB ? withText(subject, filler(kib)) : undefined;
    await (args ? trial.attempt(subject, args) : trial.attempt(subject, subject.args, withMeta(filler(kib))));
    if (kib === sizesKib.at(-1) || trial.hasRoom(subject, 2 * sizesKib.length)) await trial.call(subject);
  }
}

/** A tool that echoes its argument now has several large replies to write. */
async function atOnce(trial: Trial, subject: Subject, width: number): Promise<void> {
  const args = withText(subject, filler(MOST_IN_ARGUMENT_KIB));
  if (!args) return;
  const seen = `It takes ${width} calls at once, with ${MOST_IN_ARGUMENT_KIB} KiB of text each. In series they pass.`;
  trial.during({ experiment: NAME, trigger: 'overlap', seen } satisfies Step);
  await trial.together(Array.from({ length: width }, () => trial.attempt(subject, args)));
}

/** Words, since one long run of a letter is the worst case of many a regular expression. */
function filler(kib: number): string {
  return ''.padEnd(kib * KIB + OVER, 'a large request ');
}
