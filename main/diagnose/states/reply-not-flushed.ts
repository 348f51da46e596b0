import type { Bytes } from '../wire/bytes.ts';
import { holdsReply, messagesIn } from '../wire/messages.ts';
import type { Explanation, State } from './state.ts';

export function leftInBuffer(until: string): Explanation {
  return {
    summary: `The server leaves its replies in a buffer: they came out only when ${until}.`,
    hint: 'Flush stdout after every reply: print(..., flush=True) or sys.stdout.flush() in Python, Flush() on a bufio.Writer in Go. In Node, do not cork or batch it.',
  };
}

export const UNTIL_EOF = 'its stdin was closed';
export const UNTIL_LATER_REPLY = 'the reply to a later request pushed them';

export const replyNotFlushed: State<Bytes> = {
  kind: 'reply-not-flushed',
  explain({ onStdio, unfinished, noise, pushedOut, cameAtEof, quote }) {
    if (!onStdio) return undefined;
    const startsWithReply = (text: string): boolean => text.trimStart().startsWith('{') && holdsReply(text);
    const bare =
      unfinished.find(startsWithReply) ??
      noise.find(({ text }) => startsWithReply(text) && messagesIn(text).length > 1)?.text;
    if (bare) {
      return {
        summary:
          'The server wrote a reply without the newline that ends it, so a client keeps waiting for the rest.',
        hint: 'Write "\\n" after every message, and flush.',
        observations: [`With no newline after it: ${quote(bare)}`],
      };
    }
    if (cameAtEof) return leftInBuffer(UNTIL_EOF);
    return pushedOut ? leftInBuffer(UNTIL_LATER_REPLY) : undefined;
  },
};
