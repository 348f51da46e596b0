import { isZombie } from '../../../client/process/proc-files.ts';
import { countHandles, type HandleCounts } from '../../../diagnose/handle-counts.ts';
import type { WatchedProcess } from '../../../diagnose/watched-process.ts';
import { WARM_UP_SHARE } from '../../../load/analysis/growth.ts';
import type { Soak } from '../../../load/analysis/leak-detector.ts';
import { memorySlackMb } from '../../../load/analysis/memory-slack.ts';
import { BYTES_PER_MB } from '../../../load/analysis/weighing.ts';
import type { Trial } from '../../trial.ts';

export const UNSEEN = 'the check did not start the server, so it cannot see its processes. Add --server';
export const LINUX_ONLY = 'only Linux shows the descriptors and threads of another process';
/** Longer than the 5 s for which Node and httpx keep an idle socket. */
export const REST_MS = 5_500;

/** What a server holds with no call in flight. */
export interface Levels extends Partial<HandleCounts> {
  rssMb: number;
  heapMb?: number;
  /** The growth in resident memory that says nothing about its runtime. */
  slackMb: number;
}

/** The levels after that many calls, or sessions. */
export interface Mark extends Levels {
  calls: number;
}

/** For a lab that is not gentle. */
export function processOf(trial: Trial): WatchedProcess {
  return trial.link.server.process as WatchedProcess;
}

async function readLevels(trial: Trial, pids: readonly number[]): Promise<Levels> {
  const server = processOf(trial);
  const [handles, slackMb] = await Promise.all([
    countHandles(pids),
    memorySlackMb([server], trial.link.server.target.command?.[0] ?? ''),
    server.resources.sample(),
  ]);
  return { ...handles, rssMb: server.resources.latest.rssMb, slackMb };
}

/** The levels with every child counted. Only a listing of all processes shows one that ended at once, as a zombie. */
export async function countLevels(trial: Trial): Promise<Levels> {
  return readLevels(trial, await processOf(trial).child.tree.refresh());
}

/** The levels after a full collection, with the heap where the runtime can weigh it. */
export async function weighLevels(trial: Trial): Promise<Levels> {
  const bytes = await processOf(trial)
    .weigh()
    .catch(() => undefined);
  // A zombie holds no memory, and may be seen only long after the call that left it.
  const living = processOf(trial)
    .child.tree.glance()
    .filter((pid) => !isZombie(pid));
  return { ...(await readLevels(trial, living)), heapMb: bytes && bytes / BYTES_PER_MB };
}

/** Resident memory counts beside a weighed heap only when it grows by more than the runtime's own unrest. */
export function grownMb(from: Levels, to: Levels): number {
  const resident = to.rssMb - from.rssMb;
  if (from.heapMb === undefined || to.heapMb === undefined) return resident;
  const heap = to.heapMb - from.heapMb;
  return resident - heap > to.slackMb / 2 ? resident : heap;
}

/** Marks in the form in which a soak is judged. */
export function asSoak(marks: readonly Mark[], rested?: Levels): Soak {
  return {
    points: marks.map(({ calls, rssMb, descriptors, threads, processes }, index) => ({
      total_requests: calls - (marks[index - 1]?.calls ?? 0),
      in_flight: 0,
      rss_mb: rssMb,
      descriptors,
      threads,
      processes,
    })),
    heap: marks
      .slice(Math.floor(WARM_UP_SHARE * marks.length))
      .flatMap(({ calls, heapMb }) => (heapMb ? { calls, level: heapMb } : [])),
    before: marks[0],
    rested,
    processes: 1,
    slackMb: marks[0]?.slackMb ?? 0,
  };
}
