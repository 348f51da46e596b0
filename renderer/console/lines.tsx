import { type ReactNode, useDeferredValue, useMemo, useState } from 'react';
import type { StreamName } from '../../shared/console.ts';
import type { Line } from '../../shared/line-log.ts';
import { Button } from '../ui/button.tsx';
import { CopyButton } from '../ui/command-bar.tsx';
import { Placeholder } from '../ui/placeholder.tsx';
import { VirtualList } from '../ui/virtual-list.tsx';
import { Text } from './content.tsx';
import { LineRow } from './line-row.tsx';
import { lineSearch } from './line-search.ts';
import { Scroller } from './scroller.tsx';
import { useConsole } from './store.ts';

const NAMES: Record<StreamName, string> = {
  traffic: 'Messages',
  logs: 'Log messages',
  stderr: 'Lines of stderr',
};

export function Lines({ serverId, stream }: { serverId: string; stream: StreamName }): ReactNode {
  return <LineList lines={useConsole(serverId, 'lines')[stream]} stream={stream} />;
}

/** One stream's lines with a search, and the chosen one in full. */
export function LineList({ lines, stream }: { lines: readonly Line[]; stream: StreamName }): ReactNode {
  const [typed, setTyped] = useState('');
  const [chosen, setChosen] = useState<Line>();
  const [raw, setRaw] = useState(false);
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
            <Button look="quiet" aria-pressed={raw} onClick={() => setRaw(!raw)}>
              Raw
            </Button>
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
          {(line) => <LineRow line={line} stream={stream} />}
        </VirtualList>
        {chosen && (
          <Scroller key={chosen.number}>
            <Text text={chosen.text} raw={raw} />
          </Scroller>
        )}
      </div>
    </>
  );
}
