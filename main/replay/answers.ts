import type { JsonObject } from '../../shared/json.ts';
import { isObject } from '../../shared/json.ts';
import type { Question } from '../../shared/replay.ts';
import type { Connection } from '../client/connection.ts';
import { answerTo, WITHHOLD } from '../client/server-requests.ts';
import { comparable } from '../load/analysis/json-difference.ts';
import type { Replacements } from './redacted.ts';
import { addLast } from './sessions.ts';

/** Answers the requests of the server on one connection as the recorded client did. */
export class Answers {
  /** The recorded session that this connection plays. */
  session: number;
  readonly used = new Set<Question>();
  /** Each question is under its method, and under its method with its parameters. The next in turn is last. */
  readonly #queues = new Map<string, Question[]>();
  readonly #replacements: Replacements;

  constructor(connection: Connection, questions: readonly Question[], replacements: Replacements) {
    this.session = questions[0]?.session ?? 0;
    this.#replacements = replacements;
    for (const question of questions.toReversed())
      for (const key of keysOf(question)) addLast(this.#queues, key, question);
    connection.answer = (method, params, id) => {
      const question = this.#find(method, params);
      if (!question) return answerTo(method);
      const { answer } = question;
      if (answer && 'result' in answer) return replacements.fill(answer.result, question.method);
      if (answer) queueMicrotask(() => connection.reply(id, answer));
      return WITHHOLD;
    };
  }

  /** For a stateless server, which has no way to be refused or left waiting. */
  giveInput(inputRequests: JsonObject): JsonObject {
    const answer = ({ method, params }: JsonObject): unknown => {
      const recorded = this.#find(method, params)?.answer;
      return recorded && 'result' in recorded
        ? this.#replacements.fill(recorded.result, String(method))
        : answerTo(method);
    };
    return Object.fromEntries(
      Object.entries(inputRequests).map(([name, request]) => [
        name,
        answer(isObject(request) ? request : {}),
      ]),
    );
  }

  /** The next that was asked in the same words, or else with the same method. The last one is repeated. */
  #find(method: unknown, params: unknown): Question | undefined {
    const keys = keysOf({ session: this.session, method: String(method), params });
    const queue = keys.map((key) => this.#queues.get(key)).find(Boolean) ?? [];
    while (queue.length > 1 && this.used.has(queue.at(-1) as Question)) queue.pop();
    const question = queue.at(-1);
    if (question) this.used.add(question);
    return question;
  }
}

function keysOf({ session, method, params }: Question): string[] {
  const words = JSON.stringify(comparable(isObject(params) ? params : {}));
  return [`${session} ${method} ${words}`, `${session} ${method}`];
}
