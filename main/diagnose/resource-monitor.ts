import { setTimeout as sleep } from 'node:timers/promises';
import pidusage from 'pidusage';
import type { ProcessTree } from '../client/process/process-tree.ts';

const SAMPLE_MS = 100;
const REFRESH_TREE_MS = 1_000;
const RECENT_MS = 60_000;
const BYTES_PER_MB = 1024 * 1024;

/** Well above an idle runtime's timers, and below what a spinning thread gets on a crowded machine. */
export const BUSY_CPU_PCT = 15;

export interface Usage {
  /** By `performance.now()`. */
  at: number;
  /** Used by the tree since it started. */
  cpuMs: number;
  rssMb: number;
}

export function cpuPctBetween(from: Usage, to: Usage): number {
  return to.at > from.at ? (100 * (to.cpuMs - from.cpuMs)) / (to.at - from.at) : 0;
}

/** Samples the CPU time and memory of a process tree until it is stopped. */
export class ResourceMonitor {
  readonly #tree: ProcessTree;
  readonly #onSample: (usage: Usage, previous: Usage) => void;
  readonly #stopped = new AbortController();
  readonly #cpuMsByPid = new Map<number, number>();
  readonly #first: Usage = { at: performance.now(), cpuMs: 0, rssMb: 0 };
  #recent: Usage[] = [];
  #peakRssMb = 0;

  constructor(tree: ProcessTree, onSample: (usage: Usage, previous: Usage) => void) {
    this.#tree = tree;
    this.#onSample = onSample;
    this.#run().catch(() => {});
  }

  get #latest(): Usage {
    return this.#recent.at(-1) ?? this.#first;
  }

  /** The mean over at least that span, or nothing if it has not been watched for so long. */
  cpuPct(from: number, to = Number.POSITIVE_INFINITY): number | undefined {
    const last = this.#recent.find(({ at }) => at >= to) ?? this.#latest;
    const first = this.#recent.findLast(({ at }) => at <= from && at < last.at);
    return first && cpuPctBetween(first, last);
  }

  /** Resolves once the tree has done next to nothing for `ms`. */
  async untilIdle(ms: number): Promise<void> {
    const isIdle = (): boolean => (this.cpuPct(this.#latest.at - ms) ?? 100) < BUSY_CPU_PCT;
    const since = performance.now();
    do {
      if (this.#stopped.signal.aborted) return;
      await sleep(SAMPLE_MS / 2, undefined, { ref: false });
      // A launcher sits idle while a child that we have not seen yet does the work.
      if (isIdle()) await this.#tree.refresh().then(() => this.sample());
    } while (performance.now() - since < ms || !isIdle());
  }

  summary(): { peak_rss_mb: number; final_rss_mb: number; avg_cpu_pct: number } {
    const round = (value: number): number => Number(value.toFixed(1));
    return {
      peak_rss_mb: round(this.#peakRssMb),
      final_rss_mb: round(this.#latest.rssMb),
      avg_cpu_pct: round(cpuPctBetween(this.#first, this.#latest)),
    };
  }

  async sample(): Promise<void> {
    const byPid = await pidusage([...this.#tree.members]).catch(() => ({}));
    const processes = Object.values<pidusage.Status | undefined>(byPid).flatMap((status) => status ?? []);
    if (processes.length === 0) return;
    const previous = this.#latest;
    const usage = { at: performance.now(), cpuMs: previous.cpuMs, rssMb: 0 };
    for (const { pid, ctime, memory } of processes) {
      const counted = this.#cpuMsByPid.get(pid) ?? 0;
      usage.cpuMs += Math.max(0, ctime - counted);
      usage.rssMb += memory / BYTES_PER_MB;
      this.#cpuMsByPid.set(pid, Math.max(ctime, counted));
    }
    this.#peakRssMb = Math.max(this.#peakRssMb, usage.rssMb);
    this.#recent = [...this.#recent.filter(({ at }) => at > usage.at - RECENT_MS), usage];
    this.#onSample(usage, previous);
  }

  stop(): void {
    this.#stopped.abort();
  }

  async #run(): Promise<void> {
    let refreshedAt = this.#first.at - REFRESH_TREE_MS + 3 * SAMPLE_MS;
    for (;;) {
      await sleep(SAMPLE_MS, undefined, { signal: this.#stopped.signal });
      if (performance.now() - refreshedAt >= REFRESH_TREE_MS) {
        await this.#tree.refresh();
        refreshedAt = performance.now();
      }
      await this.sample();
    }
  }
}
