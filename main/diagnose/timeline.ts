import type { CallRecord, Frame, Phase, PingRecord } from '../../shared/timeline.ts';
import { cpuPctBetween, type Usage } from './resource-monitor.ts';

const FRAME_MS = 200;
const MAX_STDERR_LINES = 5_000;
const MAX_STDERR_LINE_CHARS = 1_000;

/** Gathers what happens in a run, and hands it on a few times a second. */
export class Timeline {
  readonly #origin = performance.now();
  readonly #emit: (frame: Frame) => void;
  readonly #timer = setInterval(() => this.#flush(), FRAME_MS).unref();
  readonly #calls = new Map<number, CallRecord>();
  readonly #changedCalls = new Map<number, CallRecord>();
  readonly #pings = new Map<number, PingRecord>();
  #stderr: Frame['stderr'] = [];
  #usage: { from: Usage; to: Usage } | undefined;
  #stderrLinesLeft = MAX_STDERR_LINES;
  #phase: Phase = 'starting';

  constructor(emit: (frame: Frame) => void) {
    this.#emit = emit;
  }

  /** A `performance.now()` as time since the run began. */
  at(time = performance.now()): number {
    return Math.round((time - this.#origin) * 1_000) / 1_000;
  }

  enter(phase: Phase): void {
    this.#phase = phase;
  }

  call(record: CallRecord): void {
    this.#calls.set(record.index, record);
    this.#changedCalls.set(record.index, record);
  }

  calls(): CallRecord[] {
    return [...this.#calls.values()];
  }

  ping(record: PingRecord): void {
    this.#pings.set(record.index, record);
  }

  stderr(text: string): void {
    const lines = text.replace(/\r?\n$/, '').split(/\r?\n/, this.#stderrLinesLeft);
    this.#stderrLinesLeft -= lines.length;
    for (const line of lines)
      this.#stderr.push({ at_ms: this.at(), text: line.slice(0, MAX_STDERR_LINE_CHARS) });
  }

  usage(to: Usage, previous: Usage): void {
    this.#usage = { from: this.#usage?.from ?? previous, to };
  }

  finish(): void {
    clearInterval(this.#timer);
    this.#flush();
  }

  #flush(): void {
    const usage = this.#usage;
    const sample = usage && {
      at_ms: this.at(usage.to.at),
      cpu_pct: Math.round(cpuPctBetween(usage.from, usage.to)),
      rss_mb: Number(usage.to.rssMb.toFixed(1)),
    };
    this.#emit({
      at_ms: this.at(),
      phase: this.#phase,
      calls: [...this.#changedCalls.values()],
      pings: [...this.#pings.values()],
      stderr: this.#stderr,
      resources: sample ? [sample] : [],
    });
    this.#changedCalls.clear();
    this.#pings.clear();
    this.#stderr = [];
    this.#usage = undefined;
  }
}
