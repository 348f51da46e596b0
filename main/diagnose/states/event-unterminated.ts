import type { Bytes } from '../wire/bytes.ts';
import { holdsReply, messagesIn } from '../wire/messages.ts';
import type { State } from './state.ts';

export const eventUnterminated: State<Bytes> = {
  kind: 'event-unterminated',
  explain({ onStdio, unfinished, noise, quote }) {
    if (onStdio) return undefined;
    const open = unfinished.find((text) => /^data:/m.test(text) && holdsReply(text));
    // A later event's blank line ends both, and their data is then one text that is not JSON.
    const event = open ?? noise.find(({ text }) => messagesIn(text).length > 1)?.text;
    if (!event) return undefined;
    return {
      summary:
        'The server sent a reply as an SSE event without the blank line that ends it, so no client sees it.',
      hint: 'End each event with two newlines: "data: " + json + "\\n\\n". Closing the stream does not end an event.',
      observations: [
        `${open ? 'The event that was never ended' : 'Events that ran together'}: ${quote(event)}`,
      ],
    };
  },
};
