import { type ReactNode, useCallback, useState } from 'react';
import { joinCommand } from '../../shared/command-line.ts';
import { PRODUCT_NAME } from '../../shared/package.ts';
import { REPORT_FORMATS, REPORTS, type ReportFormat } from '../../shared/runs.ts';
import { repeatRun } from '../check/actions.ts';
import { equivalentCommand } from '../run/equivalent-command.ts';
import { isProbe } from '../run/run-state.ts';
import { RunView } from '../run/run-view.tsx';
import { navigate, notify } from '../shell/store.ts';
import { Button } from '../ui/button.tsx';
import { CommandBar } from '../ui/command-bar.tsx';
import { ConfirmButton } from '../ui/confirm-button.tsx';
import { Failure } from '../ui/failure.tsx';
import { formatTime } from '../ui/format.ts';
import { Placeholder } from '../ui/placeholder.tsx';
import { deleteRun, downloadRun, refreshRun, useRuns } from './store.ts';
import { usePolling } from './use-polling.ts';

const REFRESH_MS = 400;

export function RunScreen({ id }: { id: string }): ReactNode {
  usePolling(
    useCallback(() => refreshRun(id), [id]),
    REFRESH_MS,
  );
  const { run, error } = useRuns(({ opened }) => (opened?.id === id ? opened : undefined)) ?? {};
  const [format, setFormat] = useState<ReportFormat>('markdown');
  const target = run?.request.target;
  const probe = run && isProbe(run) ? run : undefined;
  const ended = run && run.status !== 'running';

  return (
    <>
      <header className="screen-header">
        <Button
          icon="back"
          look="quiet"
          title="Back to all runs"
          onClick={() => navigate({ screen: 'runs' })}
        />
        <h1>{run ? formatTime(run.started_at) : 'Run'}</h1>
        <span className="muted mono truncate">
          {target?.command ? joinCommand(target.command) : target?.url}
        </span>
        <span className="spacer" />
        {ended && (
          <>
            <select
              aria-label="Export format"
              value={format}
              onChange={(event) => setFormat(event.target.value as ReportFormat)}
            >
              {REPORT_FORMATS.map((choice) => (
                <option key={choice} value={choice}>
                  {REPORTS[choice].label}
                </option>
              ))}
            </select>
            <Button icon="download" onClick={() => downloadRun(id, format).catch(notify)}>
              Export
            </Button>
          </>
        )}
        <ConfirmButton
          title="Delete this run"
          disabled={!ended}
          onConfirm={() => deleteRun(id).catch(notify)}
        />
      </header>
      <div className="screen-body">
        {error && <Failure error={error} />}
        {run && <RunView run={run} onRunAgain={probe && (() => repeatRun(probe).catch(notify))} />}
        {!run && !error && <Placeholder busy title="Reading the run" />}
      </div>
      {probe && <CommandBar command={equivalentCommand(probe.request)} />}
      {ended && <CommandBar label="Export" command={`${PRODUCT_NAME} export ${id} --format ${format}`} />}
    </>
  );
}
