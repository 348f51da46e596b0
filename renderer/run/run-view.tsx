import './run.css';
import { type ReactNode, useState } from 'react';
import type { ToolReport } from '../../shared/check.ts';

import { Button } from '../ui/button.tsx';
import { FailureDetail } from '../ui/failure.tsx';
import { EXPERIMENT_LOOKS, experimentsOf } from './experiments.ts';
import { Inspector } from './inspector/inspector.tsx';
import { Measures } from './measures.tsx';
import { findingsOf, isTimed, type RunState } from './run-state.ts';
import { type Choice, select } from './selection.ts';
import { Timeline } from './timeline/timeline.tsx';
import { Verdict } from './verdict.tsx';

interface RunViewProps {
  run: RunState;
  onRunAgain?(): void;
  /** Offers to include a tool in the next check, or to give it other arguments. */
  onEditTool?(tool: ToolReport): void;
  /** Further actions, beside the verdict. */
  children?: ReactNode;
}

/** One run, live or stored: the verdict, a timeline or a load's measures, and the inspector. */
export function RunView({ run, onRunAgain, onEditTool, children }: RunViewProps): ReactNode {
  const [chosen, setChosen] = useState<{ runId?: string; choice: Choice }>();
  const choose = (choice: Choice): void => setChosen({ runId: run.id, choice });
  const selection = select(run, chosen?.runId === run.id ? chosen?.choice : undefined);
  const error = run.failure ?? run.result?.error;
  const findings = findingsOf(run);
  const hasCalls = run.trace.calls.length > 0;
  // A finding about a failed start says all that the error does, and where.
  const unexplained =
    error && run.status === 'error' && (hasCalls || !findings.some(({ severity }) => severity === 'error'));
  const hasEvidence = hasCalls || findings.length > 0 || Boolean(run.result?.check);
  const hasTimeline = isTimed(run) && (run.status === 'running' || hasCalls);

  return (
    <div className="run">
      <Verdict run={run}>
        {children}
        {onRunAgain && run.status !== 'running' && (
          <Button icon="refresh" onClick={onRunAgain}>
            Run again
          </Button>
        )}
      </Verdict>
      {run.status === 'running' && <ExperimentStrip run={run} />}
      {unexplained && <FailureDetail error={error} />}
      {!isTimed(run) && <Measures run={run} />}
      {hasTimeline && <Timeline key={run.id} run={run} selected={selection.call} onChoose={choose} />}
      {(hasTimeline || hasEvidence) && (
        <Inspector run={run} selection={selection} onChoose={choose} onEditTool={onEditTool} />
      )}
    </div>
  );
}

/** The verdict and the Experiments tab say the same in words. */
function ExperimentStrip({ run }: { run: RunState }): ReactNode {
  const experiments = experimentsOf(run);
  if (experiments.length === 0) return null;
  return (
    <div className="experiment-strip" aria-hidden>
      {experiments.map(({ name, title, status }) => (
        <span key={name} title={title} data-tone={EXPERIMENT_LOOKS[status].tone} />
      ))}
    </div>
  );
}
