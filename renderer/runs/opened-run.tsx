import { type ReactNode, useState } from 'react';
import { PRODUCT_NAME } from '../../shared/package.ts';
import { REPORT_FORMATS, REPORTS, type ReportFormat } from '../../shared/runs.ts';
import { repeatRun } from '../check/actions.ts';
import { equivalentCommand } from '../run/equivalent-command.ts';
import { isCheckOrProbe } from '../run/run-state.ts';
import { RunView } from '../run/run-view.tsx';
import { useCommand } from '../shell/commands.ts';
import { notify } from '../shell/store.ts';
import { ReplayBar } from '../tap/replay-bar.tsx';
import { Button } from '../ui/button.tsx';
import { CommandBar } from '../ui/command-bar.tsx';
import { Failure } from '../ui/failure.tsx';
import { baseName, formatTime } from '../ui/format.ts';
import { Placeholder } from '../ui/placeholder.tsx';
import { deleteRuns, exportRun, openRuns } from './actions.ts';
import { BackButton } from './back-button.tsx';
import { shortServer } from './short-server.ts';
import { useRuns } from './store.ts';
import { useStoredRun } from './use-stored-run.ts';

export function OpenedRun({ id }: { id: string }): ReactNode {
  const { stored, run, error } = useStoredRun(id);
  const format = useRuns((state) => state.format);
  const live = run?.status === 'running';
  const check = run && isCheckOrProbe(run) ? run : undefined;
  const runAgain = check && (() => repeatRun(check).catch(notify));
  useCommand({
    title: 'Run again',
    shortcut: 'Mod+Enter',
    disabled: !check || live,
    run: () => runAgain?.(),
  });

  return (
    <>
      <header className="screen-header">
        <BackButton />
        <h1>{stored?.scenario ?? 'Run'}</h1>
        {stored && run && (
          <span className="muted truncate" title={stored.server}>
            <code>{shortServer(stored.server)}</code> · {formatTime(run.started_at)}
          </span>
        )}
        <span className="spacer" />
        {run && !live && <EndedActions id={id} format={format} />}
      </header>
      <div className="screen-body">
        {error && <Failure error={error} />}
        {run && <RunView run={run} onRunAgain={runAgain} />}
        {!run && !error && <Placeholder busy title="Reading the run" />}
      </div>
      {check && <CommandBar command={equivalentCommand(check.request)} />}
      {run && <ReplayBar run={run} />}
      {run && !live && (
        <CommandBar label="Export" command={`${PRODUCT_NAME} export ${id} --format ${format}`} />
      )}
    </>
  );
}

function EndedActions({ id, format }: { id: string; format: ReportFormat }): ReactNode {
  const [saved, setSaved] = useState<string>();
  const save = (): Promise<void> => exportRun(id, format).then(setSaved, notify);
  const remove = (): Promise<unknown> => deleteRuns([id]).then((deleted) => deleted && openRuns(), notify);
  useCommand({ title: 'Export this run', shortcut: 'Mod+S', run: save });
  useCommand({ title: 'Delete this run', run: remove });
  return (
    <>
      <span className="muted truncate" role="status" title={saved}>
        {saved && `Saved ${baseName(saved)}`}
      </span>
      <select
        aria-label="Export format"
        value={format}
        onChange={(event) => useRuns.setState({ format: event.target.value as ReportFormat })}
      >
        {REPORT_FORMATS.map((choice) => (
          <option key={choice} value={choice}>
            {REPORTS[choice].label}
          </option>
        ))}
      </select>
      <Button icon="download" onClick={save}>
        Export
      </Button>
      <Button icon="trash" look="quiet" title="Delete this run" onClick={remove} />
    </>
  );
}
