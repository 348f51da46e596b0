import type { Finding } from '../../../../shared/findings.ts';
import { STATELESS_VERSION } from '../../../../shared/protocol.ts';
import { formatMs } from '../../../../shared/wording.ts';
import { judgeMemory } from '../../../load/analysis/leak-detector.ts';
import {
  course,
  KB_PER_MB,
  kbPerCall,
  type Measured,
  twoDigits,
} from '../../../load/analysis/leak-findings.ts';
import { BareSession } from '../../bare-session.ts';
import type { Lab } from '../../lab.ts';
import type { Trial } from '../../trial.ts';
import type { Experiment } from '../experiment.ts';
import { asSoak, grownMb, type Mark, REST_MS, UNSEEN, weighLevels } from './levels.ts';

const NAME = 'session-leak';
const ROUND = { first: 3, usual: 12, costly: 40, mostMb: 50, least: 5 };
const AT_ONCE = 6;
/** More than a server that caps its sessions is likely to keep. */
const ENOUGH = { sessions: 280, mb: 400 };
/** The official SDKs keep less than `warning` for a session of a small server. */
const KB_PER_SESSION = { least: 8, warning: 200, error: 2_048 };

export const sessionLeak: Experiment = {
  name: NAME,
  title: 'Sessions that are abandoned',
  async run(lab) {
    const { transport, version } = lab.first.session.greeting;
    if (transport !== 'http') return lab.skip('only Streamable HTTP has sessions that outlive their sockets');
    if (lab.gentle) return lab.skip(UNSEEN);
    let hasSessions = false;
    if (version !== STATELESS_VERSION) {
      await lab.trial(async (trial) => {
        hasSessions = await abandon(lab, trial, 1);
      });
    }
    if (!hasSessions) return lab.skip('the server opens no sessions');
    await lab.trial((trial) => pileUp(lab, trial), { tracing: 'none' });
  },
};

/** A few sessions give the cost. Only one that is high is followed until a cap or a short timeout would show. */
async function pileUp(lab: Lab, trial: Trial): Promise<void> {
  const marks: Mark[] = [];
  let [sessions, next] = [0, ROUND.first];
  let costly = false;
  const hasEnough = (): boolean =>
    marks.length >= ROUND.least &&
    (!costly || sessions >= ENOUGH.sessions || grownMb(marks[0] as Mark, marks.at(-1) as Mark) >= ENOUGH.mb);
  while (!hasEnough()) {
    // A server that refuses more sessions has a bound.
    if (!(await abandon(lab, trial, next))) return;
    sessions += next;
    const latest = { ...(await weighLevels(trial)), calls: sessions };
    const earlier = marks.at(-2) ?? marks[0];
    marks.push(latest);
    if (!earlier) continue;
    const kb = (KB_PER_MB * grownMb(earlier, latest)) / (sessions - earlier.calls);
    if (kb < KB_PER_SESSION.least && marks.length > 2) return;
    costly ||= kb >= KB_PER_SESSION.warning && marks.length > 2;
    next = Math.ceil(
      Math.min(costly ? ROUND.costly : ROUND.usual, (KB_PER_MB * ROUND.mostMb) / Math.max(1, kb)),
    );
  }

  let judged = judgeMemory(asSoak(marks));
  if (judged.verdict === 'leak' && costly) {
    await lab.run.pause(REST_MS);
    // Some servers drop the expired when the next one comes.
    await abandon(lab, trial, 1);
    judged = judgeMemory(asSoak(marks, await weighLevels(trial)));
  }
  if (judged.verdict === 'leak') lab.report(finding(judged, marks, costly));
}

async function abandon(lab: Lab, trial: Trial, sessions: number): Promise<boolean> {
  for (let left = sessions; left > 0; left -= AT_ONCE) {
    const opened = Array.from({ length: Math.min(left, AT_ONCE) }, () => BareSession.abandon(trial));
    if (!(await Promise.all(opened)).every(Boolean) || lab.run.signal.aborted) return false;
  }
  return true;
}

function finding(memory: Measured, marks: readonly Mark[], rested: boolean): Finding {
  const kb = kbPerCall(memory.growth);
  const high = rested && kb >= KB_PER_SESSION.warning;
  const children = (marks.at(-1)?.processes ?? 0) - (marks[0]?.processes ?? 0);
  return {
    kind: NAME,
    severity: !high ? 'info' : kb >= KB_PER_SESSION.error ? 'error' : 'warning',
    summary: `The server keeps about ${twoDigits(kb)} KB for each session whose client leaves without a DELETE, as most clients do.${high ? '' : ' That is usual for a server with sessions.'}`,
    hint: 'End sessions that have been idle for some minutes and cap their number, or serve without sessions. A timeout that the server has already cannot be seen in so short a check.',
    evidence: {
      observations: [
        `Each was opened and its sockets closed: ${course(memory, 'session')}.`,
        ...(children > 0 ? [`Its child processes grew by ${children}.`] : []),
        ...(rested ? [`The memory was still held ${formatMs(REST_MS)} later.`] : []),
      ],
    },
  };
}
