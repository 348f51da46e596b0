import '../console/console.css';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { type Line, LineLog } from '../../shared/line-log.ts';
import { call } from '../api/client.ts';
import { LineList } from '../console/lines.tsx';
import type { RunState } from '../run/run-state.ts';
import { notify } from '../shell/store.ts';
import { Placeholder } from '../ui/placeholder.tsx';

const LOOK_EVERY_MS = 250;

/** The messages that `tap` has kept of a run, followed while it goes on. */
export function Traffic({ run: { id = '', status } }: { run: RunState }): ReactNode {
  const [lines, setLines] = useState<readonly Line[]>();
  const read = useRef({ log: new LineLog(), cursor: 0 });
  const live = status === 'running';
  useEffect(() => {
    let shown = true;
    const follow = async (): Promise<void> => {
      const page = await call('runs.traffic', { id, cursor: read.current.cursor });
      if (!shown) return;
      const hasNews = page.lines.length > 0;
      read.current.cursor = page.cursor;
      for (const line of page.lines) read.current.log.add(line);
      setLines((earlier) => (earlier && !hasNews ? earlier : [...read.current.log.lines]));
      if (hasNews || live) setTimeout(() => shown && follow().catch(notify), hasNews ? 0 : LOOK_EVERY_MS);
    };
    follow().catch(notify);
    return () => {
      shown = false;
    };
  }, [id, live]);
  return (
    <div className="console-pane">
      {lines ? <LineList lines={lines} stream="traffic" /> : <Placeholder busy title="Reading the traffic" />}
    </div>
  );
}
