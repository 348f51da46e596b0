import './run.css';
import { type ReactNode, useState } from 'react';
import { Button } from '../ui/button.tsx';
import { FailureDetail } from '../ui/failure.tsx';
import { Inspector } from './inspector/inspector.tsx';
import { Measures } from './measures.tsx';
import { isProbe, type RunState } from './run-state.ts';
import { type Choice, select } from './selection.ts';
import { Timeline } from './timeline/timeline.tsx';
import { Verdict } from './verdict.tsx';

/** One run, live or stored: the verdict, a probe's timeline or a load's measures, and the inspector. */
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
  const hasEvidence = run.trace.calls.length > 0 || Boolean(selection.finding);
  const hasTimeline = isProbe(run) && (run.status === 'running' || hasEvidence);

  return (
    <div className="run">
      <Verdict run={run}>{runAgain}</Verdict>
      {unexplained && <FailureDetail error={error} />}
      {!isProbe(run) && <Measures run={run} />}
      {hasTimeline && <Timeline key={run.id} run={run} selected={selection.call?.index} onChoose={choose} />}
      {(hasTimeline || hasEvidence) && <Inspector run={run} selection={selection} onChoose={choose} />}
    </div>
  );
}
