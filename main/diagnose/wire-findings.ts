import type { Finding } from '../../shared/findings.ts';
import { countOf } from '../../shared/wording.ts';
import type { WatchedServer } from './watched-server.ts';

const QUOTE_CHARS = 160;

/** Signs that a server did reply, in a way that no client can use. */
export function describeLostReplies({ connection, redactor }: WatchedServer): string[] {
  const { noise, unknownIds } = connection.evidence;
  const garbled = noise.latest.filter(({ text }) => text.includes('"jsonrpc"'));
  const quote = (text = ''): string => redactor.excerpt(text, QUOTE_CHARS);
  const unfinished = connection.transport.unfinished();
  return [
    unknownIds.count > 0 &&
      `${countOf(unknownIds.count, 'message')} had an id that no waiting request has: ${quote(unknownIds.samples[0])}`,
    garbled.length > 0 &&
      `${countOf(garbled.length, 'message')} could not be read as JSON-RPC: ${quote(garbled[0]?.text)}`,
    unfinished.trim() !== '' && `A message was begun and never ended: ${quote(unfinished)}`,
  ].filter((sentence) => sentence !== false);
}

/** What watching a connection has shown, whatever was asked of the server. */
export function wireFindings({ connection, redactor, target }: WatchedServer): Finding[] {
  const { count, samples } = connection.evidence.noise;
  if (count === 0 || target.url) return [];
  const quotes = samples.map((line) => redactor.excerpt(line.trimEnd(), QUOTE_CHARS));
  return [
    {
      kind: 'stdout-noise',
      severity: 'warning',
      summary: `The server wrote ${countOf(count, 'line')} of other text to stdout, where only JSON-RPC belongs: ${quotes[0]}`,
      hint: 'Some clients drop the connection over this. Log to stderr: console.error in Node, print(..., file=sys.stderr) in Python.',
      evidence: { observations: quotes.map((quote) => `On stdout: ${quote}`) },
    },
  ];
}
