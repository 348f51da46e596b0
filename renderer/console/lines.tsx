import { memo, type ReactNode, useDeferredValue, useMemo, useState } from 'react';
import type { StreamName } from '../../shared/console.ts';
import { isObject, parseJson } from '../../shared/json.ts';
import type { Line } from '../../shared/line-log.ts';
import { Button } from '../ui/button.tsx';
import { CopyButton } from '../ui/command-bar.tsx';
import { Placeholder } from '../ui/placeholder.tsx';
import type { Tone } from '../ui/status-icon.tsx';
import { VirtualList } from '../ui/virtual-list.tsx';
import { Text } from './content.tsx';
import { lineSearch } from './line-search.ts';
import { Scroller } from './scroller.tsx';
import { useConsole } from './store.ts';

const ROW_CHARS = 300;
const NAMES: Record<StreamName, string> = {
  traffic: 'Messages',
  logs: 'Log messages',
  stderr: 'Lines of stderr',
};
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

/** One stream's lines with a search, and the chosen one in full. */
export function Lines({ serverId, stream }: { serverId: string; stream: StreamName }): ReactNode {
  const lines = useConsole(serverId, 'lines')[stream];
  const [typed, setTyped] = useState('');
  const [chosen, setChosen] = useState<Line>();
  const query = useDeferredValue(typed);
  const search = useMemo(() => lineSearch(query), [query]);
  const found = useMemo(() => search(lines), [search, lines]);
  const dropped = (lines.at(-1)?.number ?? 0) - lines.length;
  if (lines.length === 0) return <Placeholder title={`No ${NAMES[stream].toLowerCase()} yet`} />;
  return (
    <>
      <div className="toolbar console-search">
        <input
          aria-label={`Search ${stream}`}
          placeholder={`Search ${stream}`}
          spellCheck={false}
          value={typed}
          onChange={({ target }) => setTyped(target.value)}
        />
        <span className="console-count spacer">
          {query && `${found.length.toLocaleString()} of ${lines.length.toLocaleString()} match. `}
          {dropped > 0 && `${dropped.toLocaleString()} older ones were dropped.`}
        </span>
        {chosen && (
          <>
            <CopyButton title="Copy the line" text={chosen.text} />
            <Button look="quiet" icon="close" title="Close the line" onClick={() => setChosen(undefined)} />
          </>
        )}
      </div>
      <div className="console-lines">
        <VirtualList
          follow
          label={NAMES[stream]}
          className="mono"
          items={found}
          rowHeight={22}
          selected={chosen && found.lastIndexOf(chosen)}
          onSelect={setChosen}
        >
          {(line) => <Row line={line} stream={stream} />}
        </VirtualList>
        {chosen && (
          <Scroller key={chosen.number}>
            <Text text={chosen.text} />
          </Scroller>
        )}
      </div>
    </>
  );
}

const Row = memo(function Row({
  line: { at, tag, text },
  stream,
}: {
  line: Line;
  stream: StreamName;
}): ReactNode {
  return (
    <>
      <span className="muted">{clock.format(at)}</span>
      {stream === 'traffic' && <MessageLabel sent={tag === 'sent'} text={text} />}
      {stream === 'logs' && (
        <span className="console-level" data-tone={LEVEL_TONES.get(tag) ?? 'neutral'}>
          {tag}
        </span>
      )}
      <span className="truncate console-line">{text.slice(0, ROW_CHARS)}</span>
    </>
  );
});

function MessageLabel({ sent, text }: { sent: boolean; text: string }): ReactNode {
  const { label, tone } = describe(text);
  return (
    <span className="console-method truncate" data-tone={tone}>
      <span role="img" aria-label={sent ? 'Sent' : 'Received'} data-tone={sent ? 'active' : 'neutral'}>
        {sent ? '→' : '←'}
      </span>{' '}
      {label}
    </span>
  );
}

function describe(text: string): { label: string; tone?: Tone } {
  const message = parseJson(text);
  if (Array.isArray(message)) return { label: 'batch' };
  if (message === undefined && text.endsWith('…')) return { label: 'too long to keep whole' };
  if (!isObject(message) || message.jsonrpc !== '2.0') return { label: 'not JSON-RPC', tone: 'warn' };
  const { method, id, error } = message;
  const name = typeof method === 'string' ? method.replace('notifications/', '') : error ? 'error' : 'result';
  const label = id === undefined ? name : `${name} ${JSON.stringify(id)}`;
  return { label: label.slice(0, ROW_CHARS), tone: error ? 'bad' : undefined };
}
