import { MAX_CONCURRENT } from '../../../shared/defaults.ts';
import { WorkbenchError } from '../../../shared/errors.ts';
import { isObject, type JsonObject } from '../../../shared/json.ts';
import type { Timeline } from '../../diagnose/timeline.ts';
import type { Redactor } from '../../redaction/redactor.ts';
import type { Call } from './call.ts';
import type { Operation } from './operation.ts';

const REPLY_CHARS = 500;
const SUMMARY_CHARS = 300;
const FAILURES_READ = 10_000;
const MAX_FAILURES_SHOWN = 50;
const MAX_DISTINCT_REPLIES = 5;

/** The calls to one operation that were answered with an error, or that came late. */
export interface Trouble {
  count: number;
  /** The `index` of those that are on the timeline. */
  calls: number[];
  /** The first few that differ, redacted. */
  replies: Set<string>;
  slowestMs: number;
}

/** Keeps a bounded sample of calls: all while `keepAll` is set, and else the stuck ones and the first failures. */
export class CallLog {
  keepAll = false;
  readonly failed = new Map<Operation, Trouble>();
  readonly slow = new Map<Operation, Trouble>();
  /** A reply was past one of our own limits, so the run cannot go on. */
  overLimit: WorkbenchError | undefined;
  readonly #timeline: Timeline;
  readonly #redactor: Redactor;
  #stuckLeft = MAX_CONCURRENT;
  #failuresLeft = MAX_FAILURES_SHOWN;

  constructor(timeline: Timeline, redactor: Redactor) {
    this.#timeline = timeline;
    this.#redactor = redactor;
  }

  show(call: Call): void {
    const text = replyOf(call);
    this.#timeline.call({
      index: call.index,
      request_id: call.requestId,
      tool: this.#redactor.name(call.operation.name),
      args: call.args && this.#redactor.excerpt(JSON.stringify(call.args), REPLY_CHARS),
      start_ms: this.#timeline.at(call.startedAt),
      end_ms: call.pending ? undefined : this.#timeline.at(call.endedAt),
      outcome: call.outcome,
      category: call.category,
      reply: text && this.#redactor.excerpt(text, REPLY_CHARS),
    });
  }

  onFailure(call: Call): void {
    const { outcome, operation, index } = call;
    if (call.failure?.cause instanceof WorkbenchError) this.overLimit ??= call.failure.cause;
    const shown = this.keepAll || (outcome === 'deadlock' ? this.#stuckLeft-- : this.#failuresLeft--) > 0;
    if (shown) this.show(call);
    if (outcome === 'deadlock') {
      const tool = operation.kind === 'tool' ? this.#redactor.name(operation.name) : undefined;
      if (shown) call.link.stuck.push({ index, requestId: call.requestId, tool });
    } else if (outcome !== 'cancelled') {
      this.#addTrouble(outcome === 'slow' ? this.slow : this.failed, call, shown);
    }
  }

  #addTrouble(troubles: Map<Operation, Trouble>, call: Call, shown: boolean): void {
    const trouble = troubles.get(call.operation) ?? { count: 0, calls: [], replies: new Set(), slowestMs: 0 };
    troubles.set(call.operation, trouble);
    trouble.count += 1;
    trouble.slowestMs = Math.max(trouble.slowestMs, call.endedAt - call.startedAt);
    if (shown) trouble.calls.push(call.index);
    if (trouble.replies.size < MAX_DISTINCT_REPLIES && trouble.count <= FAILURES_READ) {
      trouble.replies.add(quoteReply(call, this.#redactor));
    }
  }
}

/** The start of a call's reply or error, on one line. */
export function quoteReply(call: Call, redactor: Redactor): string {
  return redactor.excerpt(replyOf(call) || '(no message)', SUMMARY_CHARS).replace(/\s+/g, ' ');
}

function replyOf({ result, failure }: Call): string | undefined {
  return result ? textOf(result) : failure?.message;
}

/** The text of a tool's result. Other kinds of content are only named. */
export function textOf({ content, structuredContent }: JsonObject): string {
  const blocks = Array.isArray(content) ? content.filter(isObject) : [];
  const texts = blocks.map(({ type, text }) => (typeof text === 'string' ? text : `(${String(type)})`));
  return texts.join('\n') || (structuredContent === undefined ? '' : '(structured content)');
}
