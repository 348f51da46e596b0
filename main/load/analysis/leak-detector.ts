import type { SeriesPoint } from '../../../shared/metrics.ts';
import type { HandleCounts } from '../../diagnose/handle-counts.ts';
import { type Growth, growthOf, isLeak, type Sample, troughsOf } from './growth.ts';

/** A sound Node server's live heap settles by up to a kilobyte a call at first, and by 2 MB in all. */
const HEAP_SLACK = { leastMb: 0.75, mostMb: 3, mbPerCall: 0.0015 };
const NEGLIGIBLE_MB = 1;
const HANDLE_SLACK = 8;
/** More than any pool keeps. A leak that has reached the system's limit is level, and shows only by its size. */
const TOO_MANY_HANDLES = 512;
/** A call in flight may hold a socket of ours, and a file, pipe or socket or two of its own. */
const HANDLES_PER_CALL = 4;
const BACKLOG_CALLS = 50;
const HANDLES = ['descriptors', 'threads', 'processes'] as const;

type Level = 'rss_mb' | 'in_flight' | keyof HandleCounts;
type Point = Pick<SeriesPoint, 'total_requests' | Level>;

export interface Soak {
  points: readonly Point[];
  /** The live heap in MB, where it could be weighed. */
  heap: readonly Sample[];
  before: Partial<HandleCounts> | undefined;
  rested: (Partial<HandleCounts> & { rssMb: number; heapMb?: number }) | undefined;
  processes: number;
  slackMb: number;
}

export type MemoryVerdict =
  | { verdict: 'leak' | 'none' | 'unclear'; measure: 'heap' | 'rss'; growth: Growth }
  | { verdict: 'too-short' | 'backlog' };

export interface HandleLeak {
  handle: keyof HandleCounts;
  growth: Growth;
}

export function judgeMemory({ points, heap, rested, processes, slackMb }: Soak): MemoryVerdict {
  const [live, rss] = [growthOf(heap), growthIn(points, 'rss_mb')];
  const { leastMb, mostMb, mbPerCall } = HEAP_SLACK;
  const heapSlackMb = Math.max(
    leastMb * processes,
    Math.min(mostMb * processes, mbPerCall * (live?.calls ?? 0)),
  );
  if (isLeak(live, heapSlackMb, undefined)) {
    // What a rest frees on the heap may well stay resident.
    const stayed = isLeak(live, heapSlackMb, rested?.heapMb);
    return { verdict: stayed ? 'leak' : 'unclear', measure: 'heap', growth: live };
  }
  // Calls that queue take memory, which few allocators hand back.
  const queued = hasBacklog(points);
  if (!queued && isLeak(rss, slackMb, rested?.rssMb)) return { verdict: 'leak', measure: 'rss', growth: rss };
  if (live) return { verdict: doubtOf(live, heapSlackMb), measure: 'heap', growth: live };
  if (!rss) return { verdict: 'too-short' };
  if (queued) return { verdict: 'backlog' };
  return { verdict: doubtOf(rss, slackMb), measure: 'rss', growth: rss };
}

/** Growth that is steady but small, or large but uneven, proves nothing either way. */
function doubtOf({ from, to, steady, ongoing }: Growth, slackMb: number): 'unclear' | 'none' {
  const worthDoubtMb = Math.min(slackMb / 3, NEGLIGIBLE_MB);
  return (steady && to - from > worthDoubtMb) || (ongoing && to - from > slackMb) ? 'unclear' : 'none';
}

export function judgeHandles({ points, before, rested }: Soak): HandleLeak[] {
  if (hasBacklog(points)) return [];
  const peak = (some: readonly Point[]): number => Math.max(0, ...some.map(({ in_flight }) => in_flight));
  // Pools, our own sockets among them, grow with the most calls that were ever in flight.
  const pooled = HANDLES_PER_CALL * (peak(points) - peak(points.slice(0, 1)));
  return HANDLES.flatMap((handle) => {
    const [from, to, growth] = [before?.[handle], rested?.[handle], growthIn(points, handle)];
    if (isLeak(growth, HANDLE_SLACK + pooled, to)) return { handle, growth };
    if (!from || !to || to - from <= TOO_MANY_HANDLES + HANDLES_PER_CALL * peak(points)) return [];
    const calls = points.reduce((sum, { total_requests }) => sum + total_requests, 0);
    return { handle, growth: { from, to, calls, steady: false, ongoing: false } };
  });
}

function hasBacklog(points: readonly Point[]): boolean {
  const levels = troughsOf(samplesOf(points, 'in_flight')).map(({ level }) => level);
  return (levels.at(-2) ?? 0) - (levels[0] ?? 0) > BACKLOG_CALLS;
}

function growthIn(points: readonly Point[], key: Level): Growth | undefined {
  return growthOf(troughsOf(samplesOf(points, key)));
}

function samplesOf(points: readonly Point[], key: Level): Sample[] {
  let calls = 0;
  return points.flatMap((point) => {
    calls += point.total_requests;
    const level = point[key];
    return level === undefined ? [] : { calls, level };
  });
}
