import './runs.css';
import type { ReactNode } from 'react';
import { PRODUCT_NAME } from '../../shared/package.ts';
import type { RunSummary } from '../../shared/runs.ts';
import { formatMs } from '../../shared/wording.ts';
import { navigate } from '../shell/store.ts';
import { Button } from '../ui/button.tsx';
import { CommandBar } from '../ui/command-bar.tsx';
import { Failure } from '../ui/failure.tsx';
import { formatTime } from '../ui/format.ts';
import { Placeholder } from '../ui/placeholder.tsx';
import { Prose } from '../ui/prose.tsx';
import { StatusIcon, statusLabel } from '../ui/status-icon.tsx';
import { refreshRuns, showOlderRuns, useRuns } from './store.ts';
import { usePolling } from './use-polling.ts';

const REFRESH_MS = 1_000;

export function RunsScreen(): ReactNode {
  usePolling(refreshRuns, REFRESH_MS);
  return (
    <>
      <header className="screen-header">
        <h1>Runs</h1>
        <span className="muted truncate">From this window and from the terminal</span>
      </header>
      <div className="screen-body">
        <History />
      </div>
      <CommandBar command={`${PRODUCT_NAME} runs`} />
    </>
  );
}

function History(): ReactNode {
  const { runs, limit, listError } = useRuns();
  if (listError) return <Failure error={listError} />;
  if (!runs) return <Placeholder busy title="Reading the history" />;
  if (runs.length === 0) {
    return (
      <Placeholder title="No runs yet">
        <p>
          Check a server here, or run <code>{PRODUCT_NAME} deadlock-probe</code> in a terminal.
        </p>
      </Placeholder>
    );
  }
  return (
    <div>
      <ul aria-label="Runs">
        {runs.map((run) => (
          <RunRow key={run.id} run={run} />
        ))}
      </ul>
      {runs.length >= limit && (
        <div className="older-runs">
          <Button onClick={showOlderRuns}>Show older runs</Button>
        </div>
      )}
    </div>
  );
}

function RunRow({ run }: { run: RunSummary }): ReactNode {
  return (
    <li>
      <button type="button" className="run-row" onClick={() => navigate({ screen: 'runs', runId: run.id })}>
        <StatusIcon status={run.status} />
        <span className="truncate">
          <Prose text={run.summary ?? statusLabel(run.status)} />
        </span>
        <time className="muted" dateTime={run.started_at}>
          {formatTime(run.started_at)}
        </time>
        <span className="run-server muted mono truncate">{run.server}</span>
        <span className="muted">
          {run.duration_secs !== undefined && formatMs(run.duration_secs * 1_000)}
        </span>
      </button>
    </li>
  );
}
