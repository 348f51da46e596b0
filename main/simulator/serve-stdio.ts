import type { Readable, Writable } from 'node:stream';
import { LineReader } from '../client/line-reader.ts';
import { settleWithin } from '../settle-within.ts';
import { type Fleet, SHUTDOWN_GRACE_MS } from './fleet.ts';
import { answer } from './protocol/answer.ts';
import { ALL_CHANGES } from './protocol/methods.ts';
import { MAX_MESSAGE_BYTES, type Outcome, type Peer, TOO_LARGE } from './protocol/outcome.ts';
import type { Stream, Subscriber } from './subscriber.ts';

const SERVER = 0;
const NEWLINE = 0x0a;

/** Serves one server until its input ends or the signal aborts. */
export async function serveStdio(
  fleet: Fleet,
  input: Readable,
  out: Writable,
  signal: AbortSignal,
): Promise<void> {
  const peer: Peer = { version: undefined, out };
  const stream: Stream = { out, frame: (message) => `${message}\n`, end: () => {}, cut: () => {} };
  const listeners = new Map<unknown, Subscriber>();
  const unanswered = new Set<Promise<void>>();
  let greeted = false;

  const cancel = (id: unknown): void => {
    const listener = listeners.get(id);
    if (listener) fleet.notifier.remove(listener);
    listeners.delete(id);
  };
  const deliver = (outcome: Outcome): void => {
    if (outcome.kind === 'reply') {
      out.write(stream.frame(outcome.body));
      if (greeted || !peer.version) return;
      greeted = true;
      fleet.subscribe(SERVER, stream, ALL_CHANGES);
    } else if (outcome.kind === 'listen') {
      cancel(outcome.id);
      out.write(stream.frame(outcome.acknowledgement));
      listeners.set(outcome.id, fleet.subscribe(SERVER, stream, outcome.subscription));
    } else if (outcome.kind === 'accepted') cancel(outcome.cancels);
  };
  const read = boundedLines(
    (line) => {
      if (line.trim() === '') return;
      fleet.traffic.requests++;
      const answered = answer(fleet, SERVER, line, peer);
      if (!(answered instanceof Promise)) return deliver(answered);
      const delivered = answered.then(deliver).finally(() => unanswered.delete(delivered));
      unanswered.add(delivered);
    },
    () => deliver(TOO_LARGE),
  );

  input.on('data', (chunk: Buffer) => {
    read(chunk);
    if (!out.writableNeedDrain) return;
    input.pause();
    out.once('drain', () => input.resume());
  });
  await new Promise((resolve) => {
    input.on('end', resolve).on('error', resolve);
    out.on('error', resolve);
    signal.addEventListener('abort', resolve);
    if (signal.aborted) resolve(undefined);
  });
  if (input.readableEnded) read(Buffer.of(NEWLINE));
  input.destroy();
  await settleWithin(SHUTDOWN_GRACE_MS, Promise.all(unanswered));
  fleet.notifier.close();
}

/** A line that is too long is refused once, and dropped up to its end. */
function boundedLines(onLine: (line: string) => void, onTooLong: () => void): (chunk: Buffer) => void {
  let lines: LineReader | undefined = new LineReader(onLine);
  return (chunk) => {
    if (lines) lines.push(chunk);
    else if (chunk.includes(NEWLINE)) {
      lines = new LineReader(onLine);
      lines.push(chunk.subarray(chunk.indexOf(NEWLINE) + 1));
    }
    if (!lines || lines.unfinishedBytes <= MAX_MESSAGE_BYTES) return;
    lines = undefined;
    onTooLong();
  };
}
