import type { JsonObject } from '../../../shared/json.ts';
import type { Step, StepContext } from '../workload/step.ts';
import type { Pattern } from '../workload/workload.ts';
import { Call } from './call.ts';
import type { Link } from './link.ts';
import type { Recorder } from './recorder.ts';
import type { Tally } from './tally.ts';
import type { Watchdog } from './watchdog.ts';

export interface CallerHost {
  readonly recorder: Recorder;
  readonly watchdog: Watchdog;
  /** Where calls that begin now also count. */
  readonly phase: Tally | undefined;
  /** The load is over, so a pattern goes on only while it need not think. */
  readonly draining: boolean;
  readonly halted: boolean;
  onUnanswered(call: Call): void;
  onPatternEnd(caller: Caller, now: number): void;
}

/** Plays one pattern at a time, step by step, like one user. */
export class Caller implements StepContext {
  readonly worker: number;
  /** What the steps of this pattern have returned so far. */
  readonly results: (JsonObject | undefined)[] = [];
  link: Link;
  readonly #host: CallerHost;
  #call: Call | undefined;
  #pattern!: Pattern;
  #stepIndex = 0;
  #thinking: NodeJS.Timeout | undefined;

  constructor(host: CallerHost, worker: number, link: Link) {
    this.#host = host;
    this.worker = worker;
    this.link = link;
  }

  begin(pattern: Pattern, dueAt: number, now: number): void {
    this.#pattern = pattern;
    this.#stepIndex = 0;
    if (this.results.length > 0) this.results.length = 0;
    this.#send(pattern.steps[0] as Step, dueAt, now);
  }

  stopThinking(): void {
    if (!this.#thinking) return;
    clearTimeout(this.#thinking);
    this.#thinking = undefined;
    this.#host.onPatternEnd(this, performance.now());
  }

  #send(step: Step, dueAt: number, now: number): void {
    const request = step.request(this);
    if (!request) {
      // Not at once, or a pattern that can never be sent would begin again without end.
      setImmediate(() => this.#host.onPatternEnd(this, performance.now()));
      return;
    }
    const call = this.#call ?? this.#newCall(step);
    call.link = this.link;
    call.operation = step.operation;
    call.phase = this.#host.phase;
    call.send(request, dueAt, now);
  }

  #newCall({ operation }: Step): Call {
    this.#call = new Call(this.#host.recorder, this.link, operation, this.#onEnd);
    this.#host.watchdog.watch(this.#call);
    return this.#call;
  }

  readonly #onEnd = (call: Call): void => {
    const host = this.#host;
    const { steps, thinkMs, abortOnError } = this.#pattern;
    const failed = call.category !== undefined && call.category !== 'Hang';
    if (failed && !call.result && !call.failure?.answered) {
      host.watchdog.forget(call);
      this.#call = undefined;
      host.onUnanswered(call);
    }
    const next = (failed && abortOnError) || host.halted ? undefined : steps[++this.#stepIndex];
    if (next) this.results.push(failed ? undefined : call.result);
    // A pattern of one step has nothing to think between, so it thinks before it begins again.
    const thinks = thinkMs > 0 && (next !== undefined || steps.length === 1);
    if (!thinks) this.#proceed(next, call.endedAt);
    else if (host.draining) this.#proceed(undefined, call.endedAt);
    else this.#thinking = setTimeout(() => this.#proceed(next, performance.now()), thinkMs);
  };

  #proceed(next: Step | undefined, now: number): void {
    this.#thinking = undefined;
    if (next) this.#send(next, now, now);
    else this.#host.onPatternEnd(this, now);
  }
}
