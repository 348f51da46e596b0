import { Workbench } from '../workbench.ts';
import type { Desktop, Handlers } from './handlers/handlers.ts';
import { createHandlers } from './handlers/index.ts';
import { jobProcessRunner, type StartJobProcess } from './job-process.ts';
import { PageCall } from './page-call.ts';
import { type CallKeeper, PageSession } from './page-session.ts';

/** A page that has not come back by then was closed, and not reloaded. */
const RELOAD_MS = 5_000;

export interface PageConnection {
  /** Returns false for text that is not a message of the API. */
  receive(message: string): boolean;
  /** Ends the page's jobs, unless another page takes them over soon. */
  close(): void;
}

/** What the desktop app and the web host both serve. They differ in how messages travel and jobs start. */
export class WindowApi implements CallKeeper {
  readonly #workbench: Workbench;
  readonly #handlers: Handlers;
  readonly #calls = new Set<PageCall>();
  readonly #orphans = new Map<PageCall, NodeJS.Timeout>();

  constructor(startJobProcess: StartJobProcess, desktop?: Desktop) {
    const runJob = jobProcessRunner(startJobProcess);
    const workbench = new Workbench({ runJob });
    this.#workbench = workbench;
    this.#handlers = createHandlers({ workbench, runJob, database: () => workbench.database(), desktop });
  }

  connect(send: (message: string) => void): PageConnection {
    const session = new PageSession(this, send);
    return { receive: (message) => session.receive(message), close: () => session.close() };
  }

  start(channel: string, input: unknown): PageCall {
    const call = new PageCall(this.#handlers, channel, input);
    this.#calls.add(call);
    void call.settled.then(() => this.#calls.delete(call));
    return call;
  }

  orphan(call: PageCall): void {
    const end = (): void => {
      this.#orphans.delete(call);
      call.abort();
    };
    this.#orphans.set(call, setTimeout(end, RELOAD_MS).unref());
  }

  takeOrphans(): PageCall[] {
    const calls = [...this.#orphans.keys()];
    for (const timer of this.#orphans.values()) clearTimeout(timer);
    this.#orphans.clear();
    return calls;
  }

  /** Resolves when every job has ended and its run is saved. */
  async close(): Promise<void> {
    for (const call of this.#calls) call.abort();
    await Promise.all([...this.#calls].map(({ settled }) => settled));
    await this.#workbench.close();
  }
}
