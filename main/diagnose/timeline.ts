import type { CallRecord, Frame, Phase, PingRecord } from '../../shared/timeline.ts';

const MIN_FRAME_MS = 200;
const MAX_FRAME_MS = 10_000;
/** Frames thin out as a run grows long, so that a day's soak stores thousands of them and not a million. */
const FRAMES_PER_RUN_SO_FAR = 1_000;
const MAX_STDERR_LINES = 5_000;
const MAX_STDERR_LINE_CHARS = 1_000;

export type Measures = Pick<Frame, 'resources' | 'point' | 'phases' | 'totals'>;

/** Gathers what happens in a run, and hands it on a few times a second. */
export class Timeline {
  /** Asked for the numbers of each frame. */
  measure: () => Measures = () => ({ resources: [] });
  readonly #origin: number;
  readonly #emit: (frame: Frame) => void;
  #timer: NodeJS.Timeout;
  readonly #calls = new Map<number, CallRecord>();
  readonly #pings = new Map<number, PingRecord>();
  #stderr: Frame['stderr'] = [];
  #stderrLinesLeft = MAX_STDERR_LINES;
  #phase: Phase = 'starting';

  constructor(emit: (frame: Frame) => void, origin = performance.now()) {
    this.#emit = emit;
    this.#origin = origin;
    this.#timer = this.#schedule();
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

  finish(): void {
    clearTimeout(this.#timer);
    this.#flush();
  }

  #schedule(): NodeJS.Timeout {
    const delay = Math.min(MAX_FRAME_MS, Math.max(MIN_FRAME_MS, this.at() / FRAMES_PER_RUN_SO_FAR));
    return setTimeout(() => {
      this.#timer = this.#schedule();
      this.#flush();
    }, delay).unref();
  }

  #flush(): void {
    this.#emit({
      at_ms: this.at(),
      phase: this.#phase,
      calls: [...this.#calls.values()],
      pings: [...this.#pings.values()],
      stderr: this.#stderr,
      ...this.measure(),
    });
    this.#calls.clear();
    this.#pings.clear();
    this.#stderr = [];
  }
}
