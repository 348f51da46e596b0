import type { Bytes } from '../wire/bytes.ts';
import { messagesIn } from '../wire/messages.ts';
import type { State } from './state.ts';

/** Each is in a message once. Inside a JSON string its quotes would be escaped. */
const MARKS = [/"jsonrpc"\s*:/g, /"result"\s*:/g];

export const repliesInterleaved: State<Bytes> = {
  kind: 'replies-interleaved',
  explain({ noise, blankLines, quote }) {
    const lines = noise.map(({ text }) => text.trim());
    const isTail = (line: string): boolean => line.endsWith('}') && !line.startsWith('{');
    // The newline of the message that was cut into comes later: after the rest of it, or alone.
    if (blankLines === 0 && !lines.some(isTail)) return undefined;
    const mixed = lines.find(
      (line) =>
        line.startsWith('{') &&
        MARKS.some((mark) => (line.match(mark)?.length ?? 0) > 1) &&
        (blankLines > 0 || messagesIn(line).length < 2),
    );
    if (!mixed) return undefined;
    return {
      summary: 'The server wrote overlapping replies into each other, so no client can read them.',
      hint: 'Write each reply and its newline in one piece, under a lock or from a single writer, and finish it before the next begins.',
      observations: [
        `One line of ${mixed.length.toLocaleString('en-US')} characters holds parts of several messages: ${quote(mixed)}`,
      ],
    };
  },
};
