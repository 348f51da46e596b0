import { basename, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Question } from '../../shared/console.ts';
import { isObject, type JsonObject } from '../../shared/json.ts';
import type { Connection } from '../client/connection.ts';
import { answerTo, WITHHOLD } from '../client/server-requests.ts';
import type { Redactor } from '../redaction/redactor.ts';
import { hideInDefinition } from './hide.ts';
import type { Journal } from './journal.ts';

const FOR_THE_USER = new Set<unknown>(['elicitation/create', 'sampling/createMessage']);
/** No user would work through more. The rest get the answers that a test gives. */
const MAX_OPEN = 50;
const REFUSED = { code: -1, message: 'The user refused the request.' };

interface OpenQuestion {
  question: Question;
  /** The id of the server's request, in the handshake era. */
  requestId?: unknown;
  settle(result: JsonObject | undefined): void;
}

/** What the server asks of its client. Roots are given at once, and elicitation and sampling wait for the user. */
export class Questions {
  readonly #journal: Journal;
  readonly #redactor: Redactor;
  readonly #cwd: string;
  readonly #open = new Map<number, OpenQuestion>();
  #lastId = 0;

  constructor(journal: Journal, redactor: Redactor, cwd = '.') {
    this.#journal = journal;
    this.#redactor = redactor;
    this.#cwd = cwd;
  }

  /** In the handshake era, a server asks with requests of its own. */
  answerFor(connection: Connection): void {
    connection.answer = (method, params, requestId) => {
      if (!this.#isForUser(method)) return this.#answerAtOnce(method);
      this.#ask(method, params, this.#journal.latestRunningId, {
        requestId,
        settle: (result) => connection.reply(requestId, result ? { result } : { error: REFUSED }),
      });
      return WITHHOLD;
    };
  }

  /** In the stateless era, it ends a call with `inputRequests`. One that the user refuses is left out of the answers. */
  async answerAll(inputRequests: JsonObject, callId: number): Promise<JsonObject> {
    const answers = Object.entries(inputRequests).map(async ([key, request]) => {
      const { method, params } = isObject(request) ? request : ({} as JsonObject);
      if (!this.#isForUser(method)) return [key, this.#answerAtOnce(method)];
      return [key, await new Promise((settle) => this.#ask(method, params, callId, { settle }))];
    });
    return Object.fromEntries(await Promise.all(answers));
  }

  answer(id: number, result: JsonObject | undefined): void {
    this.#open.get(id)?.settle(result);
    this.withdraw(({ question }) => question.id === id);
  }

  /** A request of the server's own may hold up any call. */
  mayHoldUp(callId: number): boolean {
    return [...this.#open.values()].some(
      ({ question, requestId }) => requestId !== undefined || question.callId === callId,
    );
  }

  withdraw(which: (open: OpenQuestion) => boolean): void {
    const gone = [...this.#open.values()].filter(which);
    for (const { question } of gone) this.#open.delete(question.id);
    if (gone.length > 0) this.#show();
  }

  #isForUser(method: unknown): method is string {
    return FOR_THE_USER.has(method) && this.#open.size < MAX_OPEN;
  }

  #answerAtOnce(method: unknown): JsonObject | undefined {
    if (method !== 'roots/list') return answerTo(method);
    const roots = this.#journal.state.roots.map((root) => {
      if (/^[a-z][a-z\d+.-]+:\/\//i.test(root)) return { uri: root };
      const folder = resolve(this.#cwd, root);
      return { uri: pathToFileURL(folder).href, name: basename(folder) };
    });
    return { roots };
  }

  #ask(
    method: string,
    params: unknown,
    callId: number | undefined,
    how: Omit<OpenQuestion, 'question'>,
  ): void {
    const id = ++this.#lastId;
    const shown = hideInDefinition(isObject(params) ? params : {}, this.#redactor);
    this.#open.set(id, { ...how, question: { id, method, params: shown, callId } });
    this.#show();
  }

  #show(): void {
    this.#journal.set({ questions: [...this.#open.values()].map(({ question }) => question) });
  }
}
