import './runs.css';
import { type ReactNode, useLayoutEffect, useMemo, useRef } from 'react';
import { PRODUCT_NAME } from '../../shared/package.ts';
import { RUN_STATUSES, type RunStatus, type RunSummary } from '../../shared/runs.ts';
import { countOf } from '../../shared/wording.ts';
import { useCommand } from '../shell/commands.ts';
import { notify } from '../shell/store.ts';
import { TapButton } from '../tap/tap-dialog.tsx';
import { Button } from '../ui/button.tsx';
import { CommandBar } from '../ui/command-bar.tsx';
import { Failure } from '../ui/failure.tsx';
import { Placeholder } from '../ui/placeholder.tsx';
import { statusLabel } from '../ui/status-icon.tsx';
import { deleteRuns, openRuns } from './actions.ts';
import { focusList, RunList } from './run-list.tsx';
import { searchRuns } from './search.ts';
import { pickNone, useRuns, watchRuns } from './store.ts';

export function RunsScreen(): ReactNode {
  useLayoutEffect(watchRuns, []);
  const { runs, error, words, verdict, picked } = useRuns();
  const shown = useMemo(() => searchRuns(runs ?? [], words, verdict), [runs, words, verdict]);
  // A pick that the search hides is not acted on.
  const chosen = useMemo(() => shown.filter(({ id }) => picked.has(id)), [shown, picked]);
  const total = countOf(runs?.length ?? 0, 'run');
  return (
    <>
      <header className="screen-header">
        <h1>Runs</h1>
        <span className="muted truncate" role="status">
          {runs?.[0] &&
            (shown.length < runs.length ? `${shown.length.toLocaleString('en-US')} of ${total}` : total)}
          {chosen.length > 0 && `, ${chosen.length.toLocaleString('en-US')} picked`}
        </span>
        <span className="spacer" />
        <TapButton />
      </header>
      {!error && Boolean(runs?.length) && (
        <div className="toolbar">
          <Search />
          <span className="spacer" />
          <PickedActions chosen={chosen} />
        </div>
      )}
      <div className="screen-body">
        <History shown={shown} chosen={chosen} />
      </div>
      <CommandBar command={`${PRODUCT_NAME} runs`} />
    </>
  );
}

function Search(): ReactNode {
  const { words, verdict } = useRuns();
  const field = useRef<HTMLInputElement>(null);
  useCommand({ title: 'Search the runs', shortcut: 'Mod+F', run: () => field.current?.select() });
  return (
    <>
      <input
        ref={field}
        type="search"
        className="runs-search"
        aria-label="Search the runs"
        placeholder="Search by server, tool, scenario or verdict"
        spellCheck={false}
        value={words}
        onChange={(event) => useRuns.setState({ words: event.target.value })}
        onKeyDown={({ key }) => (key === 'ArrowDown' || key === 'Enter') && focusList()}
      />
      <select
        aria-label="Verdict"
        value={verdict ?? ''}
        onChange={(event) => useRuns.setState({ verdict: (event.target.value as RunStatus) || undefined })}
      >
        <option value="">Any verdict</option>
        {RUN_STATUSES.map((status) => (
          <option key={status} value={status}>
            {statusLabel(status)}
          </option>
        ))}
      </select>
    </>
  );
}

function PickedActions({ chosen }: { chosen: RunSummary[] }): ReactNode {
  const [newer, older] = chosen;
  const isPair = chosen.length === 2;
  const compare = (): void => older && newer && openRuns(older.id, newer.id);
  const remove = (): Promise<unknown> => deleteRuns(chosen.map(({ id }) => id)).catch(notify);
  useCommand({
    title: 'Compare the two picked runs',
    shortcut: 'Mod+Enter',
    disabled: !isPair,
    run: compare,
  });
  useCommand({ title: 'Delete the picked runs', disabled: !newer, run: remove });
  return (
    <>
      {newer ? (
        <Button look="quiet" onClick={pickNone}>
          Pick none
        </Button>
      ) : (
        <span className="muted">Pick two runs to compare them</span>
      )}
      <Button icon="trash" disabled={!newer} onClick={remove}>
        Delete
      </Button>
      <Button look={isPair ? 'primary' : 'plain'} disabled={!isPair} onClick={compare}>
        Compare
      </Button>
    </>
  );
}

function History({ shown, chosen }: { shown: RunSummary[]; chosen: RunSummary[] }): ReactNode {
  const { runs, error } = useRuns();
  if (error) {
    return (
      <Failure error={error}>
        <Button onClick={watchRuns}>Try again</Button>
      </Failure>
    );
  }
  if (!runs) return <Placeholder busy title="Reading the runs" />;
  if (runs.length === 0) {
    return (
      <Placeholder title="No runs yet">
        <p>
          Check a server here, or run <code>{PRODUCT_NAME} check</code> in a terminal. Runs from both appear
          as they happen.
        </p>
      </Placeholder>
    );
  }
  if (shown.length === 0) {
    return (
      <Placeholder title="No run matches">
        <Button onClick={() => useRuns.setState({ words: '', verdict: undefined })}>Show all runs</Button>
      </Placeholder>
    );
  }
  return <RunList runs={shown} chosen={chosen} />;
}
