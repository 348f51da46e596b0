import './run.css';
import { type ReactNode, useState } from 'react';
import { Button } from '../ui/button.tsx';
import { FailureDetail } from '../ui/failure.tsx';
import { Inspector } from './inspector/inspector.tsx';
import type { RunState } from './run-state.ts';
import { type Choice, select } from './selection.ts';
import { Timeline } from './timeline/timeline.tsx';
import { Verdict } from './verdict.tsx';

/** One run, live or stored: the verdict, the timeline, and the inspector for what is selected in it. */
export function RunView({ run, onRunAgain }: { run: RunState; onRunAgain?(): void }): ReactNode {
  const [chosen, setChosen] = useState<{ runId?: string; choice: Choice }>();
  const choose = (choice: Choice): void => setChosen({ runId: run.id, choice });
  const selection = select(run, chosen?.runId === run.id ? chosen?.choice : undefined);
  const error = run.failure ?? run.result?.error;
  // A finding about a failed start says all that the error does, and where.
  const unexplained = error && run.status === 'error' && !selection.finding;
  const runAgain = onRunAgain && run.status !== 'running' && (
    <Button icon="refresh" onClick={onRunAgain}>
      Run again
    </Button>
  );
  const hasTimeline = run.status === 'running' || run.trace.calls.length > 0 || Boolean(selection.finding);

  return (
    <div className="run">
      <Verdict run={run}>{runAgain}</Verdict>
      {unexplained && <FailureDetail error={error} />}
      {hasTimeline && (
        <>
          <Timeline key={run.id} run={run} selected={selection.call?.index} onChoose={choose} />
          <Inspector run={run} selection={selection} onChoose={choose} />
        </>
      )}
    </div>
  );
}
