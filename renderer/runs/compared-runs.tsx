import { type ReactNode, useEffect, useState } from 'react';
import type { ComparedRuns as Compared } from '../../shared/api/runs.ts';
import { joinCommand } from '../../shared/command-line.ts';
import type { ErrorReport } from '../../shared/error-report.ts';
import { toErrorReport } from '../../shared/errors.ts';
import { PRODUCT_NAME } from '../../shared/package.ts';
import type { RunResult } from '../../shared/run-result.ts';
import { statusOf } from '../../shared/runs.ts';
import { call } from '../api/client.ts';
import { useCommand } from '../shell/commands.ts';
import { Button } from '../ui/button.tsx';
import { RunCharts } from '../ui/chart/run-charts.tsx';
import { CommandBar } from '../ui/command-bar.tsx';
import { Failure } from '../ui/failure.tsx';
import { formatTime } from '../ui/format.ts';
import { Placeholder } from '../ui/placeholder.tsx';
import { Prose } from '../ui/prose.tsx';
import { StatusIcon } from '../ui/status-icon.tsx';
import { openRuns } from './actions.ts';
import { BackButton } from './back-button.tsx';
import { MetricTable } from './metric-table.tsx';
import { shortServer } from './short-server.ts';

const SWAP_ICON = { path: 'M2.75 5.25h10.5l-2.5-2.5M13.25 10.75H2.75l2.5 2.5' };

export default function ComparedRuns({
  baseline,
  current,
}: {
  baseline: string;
  current: string;
}): ReactNode {
  const [{ compared, error }, setOutcome] = useState<{ compared?: Compared; error?: ErrorReport }>({});
  useEffect(() => {
    call('runs.compare', { baseline, current }).then(
      (output) => setOutcome({ compared: output }),
      (failure: unknown) => setOutcome({ error: toErrorReport(failure) }),
    );
  }, [baseline, current]);
  const swap = (): void => openRuns(current, baseline);
  useCommand({ title: 'Swap the baseline and the current run', run: swap });

  return (
    <>
      <header className="screen-header">
        <BackButton />
        <h1>Comparison</h1>
        <span className="spacer" />
        <Button icon={SWAP_ICON} onClick={swap}>
          Swap
        </Button>
      </header>
      <div className="screen-body">
        {error && <Failure error={error} />}
        {compared && <Comparison {...compared} />}
        {!compared && !error && <Placeholder busy title="Comparing the runs" />}
      </div>
      <CommandBar command={`${PRODUCT_NAME} compare ${baseline} ${current}`} />
    </>
  );
}

function Comparison({ comparison, baseline, current }: Compared): ReactNode {
  return (
    <>
      <div className="runs-comparison">
        <p className="headline" role="status">
          <StatusIcon status={comparison.has_regression ? 'failed' : 'passed'} />
          <span>{comparison.summary}</span>
        </p>
        <MetricTable metrics={comparison.metrics} />
        <div className="runs-about">
          <Side name="Baseline" line="dashed" run={baseline} />
          <Side name="Current" line="solid" run={current} />
          {comparison.notes.map((note) => (
            <p key={note}>
              <Prose text={note} />
            </p>
          ))}
        </div>
      </div>
      <RunCharts run={current} baseline={baseline} />
    </>
  );
}

function Side({ name, line, run }: { name: string; line: 'solid' | 'dashed'; run: RunResult }): ReactNode {
  const { command, args } = run.server;
  const server = args.length > 0 ? joinCommand([command, ...args]) : command;
  return (
    <button type="button" className="runs-side" title={run.summary} onClick={() => openRuns(run.run_id)}>
      <span className="runs-line" style={{ borderTopStyle: line }} />
      <strong>{name}</strong>
      <StatusIcon status={statusOf(run)} />
      <span className="truncate">
        {run.scenario.name} · <code>{shortServer(server)}</code>
      </span>
      <time className="muted" dateTime={run.started_at}>
        {formatTime(run.started_at)}
      </time>
    </button>
  );
}
