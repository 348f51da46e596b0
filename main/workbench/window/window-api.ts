import { SavedServers } from '../../store/saved-servers.ts';
import { Workbench } from '../workbench.ts';
import { createHandlers, type Handlers } from './handlers.ts';
import { jobProcessRunner, type StartJobProcess } from './job-process.ts';
import { PageSession } from './page-session.ts';

export interface PageConnection {
  /** Returns false for text that is not a message of the API. */
  receive(message: string): boolean;
  /** Ends the page's jobs. */
  close(): void;
}

/** What the desktop app and the web host both serve. They differ in how messages travel and jobs start. */
export class WindowApi {
  readonly #workbench: Workbench;
  readonly #handlers: Handlers;
  readonly #sessions = new Set<PageSession>();
  #savedServers: Promise<SavedServers> | undefined;

  constructor(startJobProcess: StartJobProcess) {
    this.#workbench = new Workbench({ runJob: jobProcessRunner(startJobProcess) });
    this.#handlers = createHandlers(this.#workbench, () => {
      this.#savedServers ??= SavedServers.open();
      return this.#savedServers;
    });
  }

  connect(send: (message: string) => void): PageConnection {
    const session = new PageSession(this.#handlers, send);
    this.#sessions.add(session);
    return {
      receive: (message) => session.receive(message),
      close: () => void session.close().then(() => this.#sessions.delete(session)),
    };
  }

  /** Resolves when every job has ended and its run is saved. */
  async close(): Promise<void> {
    await Promise.all([...this.#sessions].map((session) => session.close()));
    await Promise.allSettled([this.#savedServers?.then((servers) => servers.close())]);
    await this.#workbench.close();
  }
}
