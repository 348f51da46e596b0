import { judgeMemory } from '../../../load/analysis/leak-detector.ts';
import { KB_PER_MB, memoryFinding } from '../../../load/analysis/leak-findings.ts';
import type { Experiment } from '../experiment.ts';
import { hunt, type Quarry } from './hunt.ts';
import { grownMb, type Mark, weighLevels } from './levels.ts';

/** Less may be a history that is rightly kept, and takes a soak to judge. */
const LEAST_KB_PER_CALL = 8;
const NOISE_KB = 128;
const MORE_THAN_A_CACHE_MB = 400;
const LEAKED_THREADS_PER_CALL = 0.95;

const memory: Quarry = {
  name: 'memory-leak',
  read: weighLevels,
  grew: (from, to) =>
    KB_PER_MB * grownMb(from, to) > Math.max(NOISE_KB, LEAST_KB_PER_CALL * (to.calls - from.calls)) &&
    !gainsThreads(from, to),
  share: (from, to) => grownMb(from, to) / Math.max(MORE_THAN_A_CACHE_MB, 2 * to.slackMb),
  judge(soak, tool) {
    const judged = judgeMemory(soak);
    return judged.verdict === 'leak' ? memoryFinding(judged, soak, tool) : undefined;
  },
};

export const memoryLeak: Experiment = {
  name: memory.name,
  title: 'Memory after many calls',
  run: (lab) => hunt(lab, memory),
};

/** Threads and children that pile up take memory too, but they are the fault. */
function gainsThreads(from: Mark, to: Mark): boolean {
  return (to.threads ?? 0) - (from.threads ?? 0) > LEAKED_THREADS_PER_CALL * (to.calls - from.calls);
}
