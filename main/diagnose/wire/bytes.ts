import type { Sighting } from '../../client/wire-evidence.ts';
import type { ObservedServer } from '../observed-server.ts';
import { type Stray, straysOf } from './strays.ts';

const QUOTE_CHARS = 160;

/** What came from a server and settled no request. Its text is not redacted, so it is shown through `quote` only. */
export interface Bytes {
  onStdio: boolean;
  /** The ids of the requests that wait, oldest first. */
  pending: number[];
  noise: Sighting[];
  strays: Stray[];
  strayCount: number;
  blankLines: number;
  /** Messages that were begun and not ended. */
  unfinished: string[];
  /** Replies that had been given up came out with that of a later request. */
  pushedOut: boolean;
  /** Replies came once stdin was closed. */
  cameAtEof?: boolean;
  quote(text: string): string;
}

export function quoteFrom({ redactor }: ObservedServer, text = ''): string {
  return redactor.excerpt(text.trim().replace(/\s*[\r\n]\s*/g, ' '), QUOTE_CHARS);
}

export function bytesOf(server: ObservedServer): Bytes {
  const { connection } = server;
  const { noise, unknownIds, blankLines, cutOff, pushedOut } = connection.evidence;
  return {
    onStdio: connection.transport.name === 'stdio',
    pending: connection.pendingIds(),
    noise: [...noise.kept],
    strays: straysOf(connection),
    strayCount: unknownIds.count,
    blankLines,
    unfinished: [...connection.transport.unfinished(), ...cutOff.samples].filter(
      (text) => text.trim() !== '',
    ),
    pushedOut: pushedOut === 'once-given-up',
    quote: (text) => quoteFrom(server, text),
  };
}

/** Only what came after that request was sent. */
export function since(requestId: number, bytes: Bytes): Bytes {
  const isLater = ({ afterId }: { afterId: number }): boolean => afterId >= requestId;
  return {
    ...bytes,
    noise: bytes.noise.filter(isLater),
    strays: bytes.strays.filter(isLater),
  };
}

/** Signs that a server did reply, in a way that no client can use and that no state names. */
export function describeLostReplies({ strays, noise, unfinished: [begun], quote }: Bytes): string[] {
  const stray = strays.find(({ answers }) => answers === 'unknown' || answers === 'unreadable');
  const garbled = noise.find(({ text }) => text.includes('"jsonrpc"'));
  return [
    stray && `A reply had an id that no waiting request has: ${quote(stray.text)}`,
    garbled && `A message could not be read as JSON-RPC: ${quote(garbled.text)}`,
    begun && `A message was begun and never ended: ${quote(begun)}`,
  ].filter((sentence) => sentence !== undefined);
}
