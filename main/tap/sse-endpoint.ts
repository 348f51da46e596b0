import type { IncomingHttpHeaders } from 'node:http';
import { createParser, type EventSourceMessage } from 'eventsource-parser';

const MAX_START_CHARS = 8 * 1024;

export function isEventStream(headers: IncomingHttpHeaders): boolean {
  return /^text\/event-stream/i.test(headers['content-type'] ?? '');
}

/** Where an HTTP+SSE stream tells its client to post. Empty for any other stream, and undefined until that is known. */
export function endpointIn(start: string): string | undefined {
  const events: EventSourceMessage[] = [];
  createParser({ onEvent: (event) => events.push(event) }).feed(start.slice(0, MAX_START_CHARS));
  const [first] = events;
  if (!first) return start.length < MAX_START_CHARS ? undefined : '';
  return first.event === 'endpoint' ? first.data.trim() : '';
}
