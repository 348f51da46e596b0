import type { JsonObject } from '../../../../../shared/json.ts';
import type { Call } from '../../../../load/engine/call.ts';
import type { Subject } from '../../../subject.ts';
import { succeeded, type Trial } from '../../../trial.ts';
import type { Batch, Write } from './ledger.ts';
import { marksOf, Reading, type Writes } from './writes.ts';

const MOST_NUMBERS_PASSED = 10_000;

/** What a server keeps, through the pair of tools that the user named. */
export class Store {
  /** The last call that failed. */
  refusal: Call | undefined;
  /** The last read failed. */
  unreadable = false;
  rateLimited = false;
  latest = new Reading({});
  readonly #trial: Trial;
  readonly #writer: Subject;
  readonly #reader: Subject;
  #seq = 0;

  constructor(trial: Trial, writer: Subject, reader: Subject) {
    this.#trial = trial;
    this.#writer = writer;
    this.#reader = reader;
  }

  /** A read may fail until something has been written, and then shows nothing. */
  async read(): Promise<Reading> {
    const call = await this.#call(this.#reader, this.#reader.args);
    this.unreadable = !succeeded(call);
    this.latest = new Reading(this.unreadable ? {} : (call.result as JsonObject));
    return this.latest;
  }

  async write(way: Writes, count: number, pace: 'in-series' | 'at-once'): Promise<Batch> {
    const before = this.latest;
    const planned = Array.from({ length: count }, () => this.#next(way));
    const send = ({ args }: Write): Promise<Call> => this.#call(this.#writer, args);
    const calls = pace === 'at-once' ? await this.#trial.together(planned.map(send)) : [];
    for (const write of planned.slice(calls.length)) calls.push(await send(write));
    // Else a store that keeps only the last number would look like a counter.
    this.#seq += 1;
    const writes = planned.filter((_, index) => succeeded(calls[index] as Call));
    return { before, writes, after: await this.read() };
  }

  /** Passes over the numbers that an earlier run has left in the store. */
  #next(way: Writes): Write {
    for (let passed = 0; ; passed++) {
      const seq = ++this.#seq;
      const args = way(seq);
      const marks = marksOf(args, way(seq + 1));
      const isNew = marks.size === 0 || [...marks.values()].some((mark) => !this.latest.has(mark));
      if (isNew || passed >= MOST_NUMBERS_PASSED) return { seq, args, marks };
    }
  }

  async #call(subject: Subject, args: JsonObject): Promise<Call> {
    const call = await this.#trial.attempt(subject, args);
    if (succeeded(call)) return call;
    this.refusal = call;
    this.rateLimited ||= subject.onRefusal(call, call.link.server.redactor);
    return call;
  }
}
