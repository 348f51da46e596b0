import type { ErrorCategory } from '../../shared/run-result.ts';
import type { CallOutcome } from '../../shared/timeline.ts';
import { isObject, type JsonObject, type RequestFailure } from '../client/json-rpc.ts';
import type { CallHandler, PreparedCall, Session } from '../client/session.ts';

const CHECK_MS = 20;
/** Progress restarts a call's clock, but only up to this many times its allowance. */
export const PROGRESS_CEILING = 10;

export interface Patience {
  hangThresholdMs: number;
  gracePeriodMs: number;
}

export class Call implements CallHandler {
  readonly index: number;
  readonly startedAt = performance.now();
  requestId = 0;
  /** When it was sent or last reported progress. */
  heardAt = this.startedAt;
  endedAt: number | undefined;
  outcome: CallOutcome = 'pending';
  category: ErrorCategory | undefined;
  /** The reply's text or the error, unredacted. */
  reply: string | undefined;
  failure: RequestFailure | undefined;
  #longestSilence = 0;
  readonly #patience: Patience;
  readonly #onEnd: (call: Call) => void;

  constructor(index: number, patience: Patience, onEnd: (call: Call) => void) {
    this.index = index;
    this.#patience = patience;
    this.#onEnd = onEnd;
  }

  onProgress(): void {
    const now = performance.now();
    this.#longestSilence = Math.max(this.#longestSilence, now - this.heardAt);
    this.heardAt = now;
  }

  onResult(result: JsonObject): void {
    this.onProgress();
    if (result.isError === true) this.#end('error', 'ServerError', textOf(result));
    else if (this.#longestSilence > this.#patience.hangThresholdMs) this.#end('slow', 'Hang', textOf(result));
    else this.#end('success', undefined, textOf(result));
  }

  onFailure(failure: RequestFailure): void {
    if (this.outcome !== 'pending') return;
    const { category, message } = failure;
    this.failure = failure;
    this.#end(
      category === 'Cancelled' ? 'cancelled' : category === 'Crash' ? 'deadlock' : 'error',
      category,
      message,
    );
  }

  giveUpIfOverdue(now: number): void {
    const allowance = this.#patience.hangThresholdMs + this.#patience.gracePeriodMs;
    if (now - this.heardAt > allowance || now - this.startedAt > PROGRESS_CEILING * allowance) {
      this.#end('deadlock', 'Timeout', undefined);
    }
  }

  /** A socket breaks before the exit that broke it is known. */
  blameCrash(): void {
    this.outcome = 'deadlock';
    this.category = 'Crash';
  }

  #end(outcome: CallOutcome, category: ErrorCategory | undefined, reply: string | undefined): void {
    if (this.outcome !== 'pending') return;
    this.endedAt = performance.now();
    this.outcome = outcome;
    this.category = category;
    this.reply = reply;
    this.#onEnd(this);
  }
}

/** Sends the same call `count` times at once, and resolves when each has ended or been given up. */
export function callAtOnce(
  session: Session,
  request: PreparedCall,
  { count, patience, onChange }: { count: number; patience: Patience; onChange?: (call: Call) => void },
): Promise<Call[]> {
  return new Promise((resolve) => {
    let waiting = count;
    const onEnd = (call: Call): void => {
      onChange?.(call);
      if (--waiting > 0) return;
      clearInterval(watchdog);
      resolve(calls);
    };
    const calls = Array.from({ length: count }, (_, index) => new Call(index + 1, patience, onEnd));
    // After the poll phase, so that replies which arrived while this process was busy are read first.
    const watchdog = setInterval(() => {
      const now = performance.now();
      setImmediate(() => {
        for (const call of calls) call.giveUpIfOverdue(now);
      });
    }, CHECK_MS);
    for (const call of calls) {
      session.call(request, call);
      onChange?.(call);
    }
  });
}

function textOf({ content, structuredContent }: JsonObject): string {
  const blocks = Array.isArray(content) ? content.filter(isObject) : [];
  const texts = blocks.map(({ type, text }) => (typeof text === 'string' ? text : `(${String(type)})`));
  return texts.join('\n') || (structuredContent === undefined ? '' : '(structured content)');
}
