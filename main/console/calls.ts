import type { Invocation } from '../../shared/console.ts';
import type { JsonObject } from '../../shared/json.ts';
import type { Session } from '../client/session.ts';
import type { Catalog } from './catalog.ts';
import { requestFor } from './entries.ts';
import { type CallSurroundings, LiveCall } from './live-call.ts';

/** The calls in flight on a session. */
export class Calls {
  readonly #session: Session;
  readonly #catalog: Catalog;
  readonly #around: CallSurroundings;
  readonly #running = new Map<number, LiveCall>();
  #lastId = 0;

  constructor(session: Session, catalog: Catalog, around: CallSurroundings) {
    this.#session = session;
    this.#catalog = catalog;
    const onEnd = (call: LiveCall): void => {
      this.#running.delete(call.record.id);
      around.onEnd(call);
    };
    this.#around = { ...around, onEnd };
  }

  get running(): LiveCall[] {
    return [...this.#running.values()];
  }

  find(id: number): LiveCall | undefined {
    return this.#running.get(id);
  }

  /** What is not listed is asked for all the same: the server is the judge. */
  start(invocation: Invocation): number {
    const session = this.#session;
    const tool = invocation.kind === 'tool' ? this.#catalog.findTool(invocation.name) : undefined;
    const { name } = this.#catalog.find(invocation) ?? invocation;
    const statelessMeta = {
      'io.modelcontextprotocol/logLevel': 'debug',
      'io.modelcontextprotocol/clientCapabilities': session.connection.capabilities,
    };
    const request = session.prepare({
      ...requestFor({ ...invocation, name }, tool),
      progress: true,
      statelessMeta,
    });
    const call = new LiveCall(++this.#lastId, invocation, tool, this.#around);
    this.#running.set(call.record.id, call);
    session.call(request, call);
    return call.record.id;
  }

  cancel(id: number): void {
    const call = this.#running.get(id);
    if (!call) return;
    this.#session.cancel(call.requestId);
    call.end('cancelled', performance.now());
  }

  showProgress(params: JsonObject): void {
    this.running.find(({ requestId }) => requestId === params.progressToken)?.showProgress(params);
  }

  /** For when the user has answered: the time that took is not the server's. */
  restartClocks(): void {
    for (const call of this.#running.values()) if (!call.record.diagnosis) call.restartClock();
  }
}
