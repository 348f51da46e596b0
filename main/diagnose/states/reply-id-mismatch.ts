import { isObject } from '../../../shared/json.ts';
import type { Bytes } from '../wire/bytes.ts';
import type { Stray } from '../wire/strays.ts';
import type { State } from './state.ts';

export const replyIdMismatch: State<Bytes> = {
  kind: 'reply-id-mismatch',
  explain({ strays, strayCount, pending, quote }) {
    // A server that answers everything twice has more such replies than there are requests left waiting.
    const tookAnothersId = ({ answers, message: { result } }: Stray): boolean =>
      answers === 'request-again' && strayCount <= pending.length && isObject(result) && 'content' in result;
    const stray = strays.find(({ answers }) => answers === 'unknown') ?? strays.find(tookAnothersId);
    if (!stray) return undefined;
    return {
      summary: `The server replied with ${describeId(stray, quote)}, so no client can match the reply to its request.`,
      hint: "Copy each request's id into its reply unchanged: a number stays a number. Keep it with the request, not in a variable that calls share.",
      observations: [`The reply: ${quote(stray.text)}`],
    };
  },
};

function describeId({ message: { id }, answers }: Stray, quote: Bytes['quote']): string {
  if (id === undefined) return 'no id';
  if (answers === 'request-again') return `another request's id, ${id}`;
  const shown = quote(JSON.stringify(id));
  return typeof id === 'string' && /^\d+$/.test(id)
    ? `the id as a string, ${shown}, where a number was sent`
    : `the id ${shown}, which was never sent`;
}
