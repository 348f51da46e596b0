import { type KeyboardEvent, type MouseEvent, memo, type ReactNode, useEffect } from 'react';
import type { RunSummary } from '../../shared/runs.ts';
import { formatMs } from '../../shared/wording.ts';
import { notify } from '../shell/store.ts';
import { formatTime } from '../ui/format.ts';
import { Icon } from '../ui/icon.tsx';
import { Prose } from '../ui/prose.tsx';
import { StatusIcon, statusLabel } from '../ui/status-icon.tsx';
import { VirtualList } from '../ui/virtual-list.tsx';
import { deleteRuns, openRuns } from './actions.ts';
import { shortServer } from './short-server.ts';
import { pick, pickNone, useRuns } from './store.ts';

const ROW_HEIGHT = 30;
const COLUMNS = ['', 'Verdict', '', 'Server', 'Tool', 'Scenario', 'Started', 'Took'];

/** A run that is still going can be neither compared nor deleted. */
const hasEnded = ({ status }: RunSummary): boolean => status !== 'running';

export function focusList(): void {
  document.querySelector<HTMLElement>('.runs-list')?.focus();
}

export function RunList({ runs, chosen }: { runs: RunSummary[]; chosen: RunSummary[] }): ReactNode {
  const { cursor, picked } = useRuns();
  const at = runs.findIndex(({ id }) => id === cursor);
  // After a run or a comparison, whose controls have gone.
  useEffect(() => void (document.activeElement === document.body && focusList()), []);

  const toggle = (run: RunSummary): void => pick([run].filter(hasEnded), !picked.has(run.id));

  function onClick(event: MouseEvent, run: RunSummary, index: number): void {
    const from = at < 0 ? index : at;
    if (event.shiftKey)
      pick(runs.slice(Math.min(from, index), Math.max(from, index) + 1).filter(hasEnded), true);
    else if (event.ctrlKey || event.metaKey || (event.target as Element).closest('.runs-pick')) toggle(run);
    else openRuns(run.id);
  }

  async function remove(doomed: RunSummary[]): Promise<void> {
    const ids = new Set(doomed.map(({ id }) => id));
    const next = runs.slice(Math.max(at, 0)).find(({ id }) => !ids.has(id));
    if (await deleteRuns([...ids])) useRuns.setState({ cursor: next?.id });
  }

  function onKeyDown(event: KeyboardEvent): void {
    const { key, ctrlKey, metaKey } = event;
    const current = runs[at];
    const doomed = chosen.length > 0 ? chosen : runs.slice(at, at + 1).filter(hasEnded);
    if (key === ' ' && current) toggle(current);
    else if (key === 'a' && (ctrlKey || metaKey)) pick(runs.filter(hasEnded), true);
    else if (key === 'Escape') pickNone();
    else if ((key === 'Delete' || key === 'Backspace') && doomed.length > 0) remove(doomed).catch(notify);
    else return;
    event.preventDefault();
  }

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the keys come from the list box inside.
    <div className="runs-table" onKeyDown={onKeyDown}>
      <div className="runs-row runs-head muted" aria-hidden>
        {COLUMNS.map((title, position) => (
          <span key={title || position}>{title}</span>
        ))}
      </div>
      <VirtualList
        label="Runs. Enter opens one, and Space picks it."
        className="runs-list"
        items={runs}
        rowHeight={ROW_HEIGHT}
        selected={at}
        onSelect={({ id }) => useRuns.setState({ cursor: id })}
        onOpen={({ id }) => openRuns(id)}
      >
        {(run, index) => (
          // biome-ignore lint/a11y/noStaticElementInteractions lint/a11y/useKeyWithClickEvents: the list box has the keys.
          <div
            className="runs-row"
            onClick={(event) => onClick(event, run, index)}
            onDoubleClick={(event) => event.stopPropagation()}
          >
            <Cells run={run} picked={picked.has(run.id)} />
          </div>
        )}
      </VirtualList>
    </div>
  );
}

const Cells = memo(function Cells({ run, picked }: { run: RunSummary; picked: boolean }): ReactNode {
  const { status, summary = '', server, tool, scenario, started_at, duration_secs } = run;
  return (
    <>
      {hasEnded(run) ? (
        <span className="runs-pick" title="Pick it, to compare or delete it" data-picked={picked}>
          <span>{picked && <Icon name="check" label="Picked" />}</span>
        </span>
      ) : (
        <span />
      )}
      <span className="runs-status">
        <span aria-hidden>
          <StatusIcon status={status} />
        </span>
        {statusLabel(status)}
      </span>
      <span title={summary}>
        <Prose text={summary} />
      </span>
      <code title={server}>{shortServer(server)}</code>
      <code title={tool}>{tool}</code>
      <span>{scenario}</span>
      <time dateTime={started_at}>{formatTime(started_at)}</time>
      <span>{duration_secs !== undefined && formatMs(duration_secs * 1_000)}</span>
    </>
  );
});
