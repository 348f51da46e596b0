import type { JsonObject } from '../../shared/json.ts';

export const CLIENT_CAPABILITIES = { roots: {}, sampling: {}, elicitation: {} } as const;

/** In place of an answer: the server's request is left waiting, as by a user who has walked away. */
export const WITHHOLD = Symbol('withhold');

/** Prompt answers that grant nothing, so a tool that asks is neither left waiting nor given the user's consent. */
const ANSWERS = new Map<unknown, JsonObject>([
  ['ping', {}],
  ['roots/list', { roots: [] }],
  ['elicitation/create', { action: 'decline' }],
  [
    'sampling/createMessage',
    {
      role: 'assistant',
      content: { type: 'text', text: 'This client is a test tool and has no model.' },
      model: 'none',
      stopReason: 'endTurn',
    },
  ],
]);

export function answerTo(method: unknown): JsonObject | undefined {
  return ANSWERS.get(method);
}
