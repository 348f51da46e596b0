import { type ReactNode, useEffect, useState } from 'react';
import { toErrorReport } from '../../shared/errors.ts';
import type { Tool } from '../../shared/jobs.ts';
import type { ServerState } from '../../shared/simulator.ts';
import { countOf } from '../../shared/wording.ts';
import { call } from '../api/client.ts';
import { Field } from '../ui/field.tsx';
import { VirtualList } from '../ui/virtual-list.tsx';
import type { Fleet } from './store.ts';

const REFRESH_MS = 1_000;
const ROW_PX = 24;
const CHANGES = {
  add: { verb: 'added', tone: 'good' },
  remove: { verb: 'removed', tone: 'bad' },
  update: { verb: 'updated', tone: 'active' },
} as const;

/** One server's tools and changes. Looking at it counts in no measure. */
export function ServerView({ fleet }: { fleet: Fleet }): ReactNode {
  const [text, setText] = useState('0');
  const id = /^\d+$/.test(text.trim()) && Number(text) < fleet.servers ? Number(text) : undefined;
  const { state, problem } = useServerState(id);
  const staleIds = fleet.frames.at(-1)?.stale_ids ?? [];
  const tools = (state?.tools ?? []) as Tool[];
  return (
    <section className="simulator-server" aria-label="One server">
      <div className="simulator-server-head">
        <Field
          label="Server"
          className="short inline"
          error={id === undefined ? `0 to ${fleet.servers - 1}` : undefined}
        >
          {(control) => (
            <input
              {...control}
              inputMode="numeric"
              value={text}
              onChange={({ target }) => setText(target.value)}
            />
          )}
        </Field>
        <p className="muted">
          {problem ?? (state && countOf(state.subscribers, 'subscriber'))}
          {state?.stale && <span data-tone="bad"> · stale</span>}
        </p>
      </div>
      {staleIds.length > 0 && (
        <p className="simulator-stale">
          <span className="muted">Stale now</span>
          {staleIds.map((stale) => (
            <button key={stale} type="button" onClick={() => setText(String(stale))}>
              {stale}
            </button>
          ))}
        </p>
      )}
      <h2 className="section-title">
        Tools <span className="muted">{state?.tools.length}</span>
      </h2>
      <Rows label="Tools" items={tools} empty={state && 'It has none.'}>
        {({ name, description }) => (
          <span className="truncate" title={description}>
            <code>{name}</code> <span className="muted">{description}</span>
          </span>
        )}
      </Rows>
      <h2 className="section-title">Changes</h2>
      <Rows label="Changes" items={state?.changes ?? []} empty={state && 'None so far.'}>
        {({ at, kind, tool }) => (
          <>
            <time className="muted">{new Date(at).toLocaleTimeString('en-GB')}</time>
            <span data-tone={CHANGES[kind].tone}>{CHANGES[kind].verb}</span>
            <code className="truncate">{tool}</code>
          </>
        )}
      </Rows>
    </section>
  );
}

interface RowsProps<Item> {
  label: string;
  items: Item[];
  empty?: string;
  children(item: Item): ReactNode;
}

function Rows<Item>({ empty, ...list }: RowsProps<Item>): ReactNode {
  return (
    <div className="simulator-rows">
      {list.items.length > 0 ? (
        <VirtualList rowHeight={ROW_PX} {...list} />
      ) : (
        <p className="muted">{empty}</p>
      )}
    </div>
  );
}

function useServerState(id: number | undefined): { state?: ServerState; problem?: string } {
  const [latest, setLatest] = useState<{ id: number; state?: ServerState; problem?: string }>();
  useEffect(() => {
    if (id === undefined) return;
    let timer: number | undefined;
    let shown = true;
    const refresh = async (): Promise<void> => {
      const outcome = await call('simulator.inspect', { id }).then(
        (state) => ({ state }),
        (error: unknown) => ({ problem: toErrorReport(error).message }),
      );
      if (!shown) return;
      setLatest({ id, ...outcome });
      timer = window.setTimeout(refresh, REFRESH_MS);
    };
    void refresh();
    return () => {
      shown = false;
      clearTimeout(timer);
    };
  }, [id]);
  return latest && latest.id === id ? latest : {};
}
