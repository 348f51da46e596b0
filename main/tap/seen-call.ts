import type { Finding } from '../../shared/findings.ts';
import type { JsonObject } from '../../shared/json.ts';
import type { ErrorCategory } from '../../shared/metrics.ts';

/** A request of the client. Times are by the recorder's `performance.now()`. */
export interface SeenCall {
  /** Its number in the run, once it is counted. A ping has a series of its own. */
  index: number;
  readonly id: unknown;
  /** Stands for `id` in evidence, which needs numbers that count up. It is the id itself where ids do that. */
  readonly key: number;
  readonly method: string;
  readonly params: JsonObject;
  /** The HTTP exchange that carried it. */
  readonly exchange: number | undefined;
  readonly startedAt: number;
  /** Its start, or later its last progress or the client's last answer. */
  aliveAt: number;
  /** `overdue` is past the hang threshold, and `stuck` past the grace period too. */
  stage: 'fresh' | 'overdue' | 'stuck';
  /** What its last stacks showed. */
  diagnosis?: Finding;
  /** When its stacks were last taken. */
  lookedAt?: number;
  /** The client was asked something meanwhile, so its duration says nothing about the server. */
  waitedOnClient?: boolean;
  ending?: Ending;
}

export interface Ending {
  at: number;
  /**
   * The client has `cancelled` it by the protocol's means, or `abandoned` it with no word. One that is `cut-off` lost
   * its connection through no fault of the client's, and one that is `redirected` will be sent again.
   */
  how: 'replied' | 'cancelled' | 'abandoned' | 'cut-off' | 'crashed' | 'redirected' | 'unknown';
  result?: JsonObject;
  failure?: { category: ErrorCategory; message: string };
}

export function toolOf({ method, params }: SeenCall): string | undefined {
  return method === 'tools/call' && typeof params.name === 'string' ? params.name : undefined;
}

export function nameOf(call: SeenCall): string {
  return toolOf(call) ?? call.method;
}

/** These are meant to stay open. */
export function isOpenEnded(method: string): boolean {
  return method === 'subscriptions/listen' || method === 'tasks/result';
}
