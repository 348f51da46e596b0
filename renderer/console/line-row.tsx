import { memo, type ReactNode } from 'react';
import type { StreamName } from '../../shared/console.ts';
import { isObject, parseJson } from '../../shared/json.ts';
import type { Line } from '../../shared/line-log.ts';
import type { Tone } from '../ui/status-icon.tsx';

const ROW_CHARS = 300;
const LEVEL_TONES = new Map<unknown, Tone>([
  ['warning', 'warn'],
  ...['error', 'critical', 'alert', 'emergency'].map((level) => [level, 'bad'] as const),
]);
const clock = new Intl.DateTimeFormat(undefined, {
  hourCycle: 'h23',
  hour: '2-digit',
  minute: '2-digit',
  second: '2-digit',
  fractionalSecondDigits: 3,
});

export const LineRow = memo(function LineRow({
  line,
  stream,
}: {
  line: Line;
  stream: StreamName;
}): ReactNode {
  const { at, tag, text } = line;
  const message = stream === 'traffic' ? summarise(text) : undefined;
  const sent = tag === 'sent';
  return (
    <>
      <span className="muted">{clock.format(at)}</span>
      {message && (
        <span className="console-method truncate" data-tone={message.tone}>
          <span role="img" aria-label={sent ? 'Sent' : 'Received'} className="muted">
            {sent ? '→' : '←'}
          </span>{' '}
          {message.label.slice(0, ROW_CHARS)}
        </span>
      )}
      {stream === 'logs' && (
        <span className="console-level" data-tone={LEVEL_TONES.get(tag) ?? 'neutral'}>
          {tag}
        </span>
      )}
      <span className="truncate console-line">{(message?.body ?? text).slice(0, ROW_CHARS)}</span>
    </>
  );
});

/** What kind of message it is, and its text from where it begins to differ from every other. */
function summarise(text: string): { label: string; body?: string; tone?: Tone } {
  const message = parseJson(text);
  if (Array.isArray(message)) return { label: 'batch' };
  if (message === undefined && text.endsWith('…')) return { label: 'too long to keep whole' };
  if (!isObject(message) || message.jsonrpc !== '2.0') return { label: 'not JSON-RPC', tone: 'warn' };
  const { method, id, error } = message;
  const name = typeof method === 'string' ? method.replace('notifications/', '') : error ? 'error' : 'result';
  return {
    label: typeof id === 'number' || typeof id === 'string' ? `${name} ${JSON.stringify(id)}` : name,
    body: /"(?:params|result|error)"\s*:\s*(.*)/s.exec(text)?.[1] ?? '',
    tone: error ? 'bad' : undefined,
  };
}
