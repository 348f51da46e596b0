import type { Bytes } from '../wire/bytes.ts';
import { holdsReply } from '../wire/messages.ts';
import type { Explanation, State } from './state.ts';

const HEADER = /content-length:\s*\d+\s*$/i;
const INDENTED_REPLY = [/^\s*"jsonrpc"\s*:\s*"2\.0",?\s*$/, /^\s*"(result|error)"\s*:/];

const ONE_A_LINE = 'MCP on stdio is one JSON message a line';
const DROP_HEADERS =
  "Content-Length headers belong to the Language Server Protocol. Read stdin line by line, and write each message as JSON and a newline, or use the SDK's stdio transport.";

/** For a server that a further start has shown to answer a framed request. */
export const ONLY_READS_FRAMED: Explanation = {
  summary: `The server answers only requests that have a Content-Length header, but ${ONE_A_LINE}.`,
  hint: DROP_HEADERS,
  observations: [
    'A request on one line got no reply. On a further start, the same one with the header was answered.',
  ],
};

export const wrongFraming: State<Bytes> = {
  kind: 'wrong-framing',
  explain({ onStdio, noise, unfinished, quote }) {
    if (!onStdio) return undefined;
    const lines = noise.map(({ text }) => text);
    const header = lines.find((line) => HEADER.test(line));
    if (header && [...unfinished, ...lines].some(holdsReply)) {
      return {
        summary: `The server puts a Content-Length header before each reply, but ${ONE_A_LINE}.`,
        hint: DROP_HEADERS,
        observations: [`On stdout: ${quote(header)}`],
      };
    }
    if (!INDENTED_REPLY.every((part) => lines.some((line) => part.test(line)))) return undefined;
    return {
      summary: `The server spreads a reply over several lines, but ${ONE_A_LINE}.`,
      hint: 'Write JSON without indentation: json.dumps(reply) in Python, JSON.stringify(reply) in Node.',
      observations: [`On stdout, a line each: ${quote(lines.join('\n'))}`],
    };
  },
};
