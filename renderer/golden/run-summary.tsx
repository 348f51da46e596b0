import type { ReactNode } from 'react';
import type { GoldenOutcome } from '../../shared/api/golden.ts';
import { formatMs } from '../../shared/wording.ts';
import { useCommand } from '../shell/commands.ts';
import { Button } from '../ui/button.tsx';
import { formatTime } from '../ui/format.ts';
import { Icon } from '../ui/icon.tsx';
import { Advice } from '../ui/prose.tsx';
import { StatusIcon } from '../ui/status-icon.tsx';
import { exportResult } from './files.ts';
import { approveResult } from './run.ts';
import { type Attempt, type GoldenState, updateGolden } from './store.ts';

export function RunSummary({
  serverId,
  state: { attempt, outcome },
}: {
  serverId: string;
  state: GoldenState;
}): ReactNode {
  if (attempt) {
    return (
      <Progress attempt={attempt}>
        {!attempt.stopper && outcome && (
          <Button onClick={() => updateGolden(serverId, { attempt: undefined })}>Show the last result</Button>
        )}
      </Progress>
    );
  }
  return outcome && <Verdict serverId={serverId} outcome={outcome} />;
}

function Progress({ attempt, children }: { attempt: Attempt; children: ReactNode }): ReactNode {
  const { stopper, done, total, retry } = attempt;
  const count = `${done} of ${total} ${total === 1 ? 'try' : 'tries'}`;
  const underWay = total === undefined ? 'Reading the tools…' : `Asking the model: ${count}…`;
  return (
    <div className="golden-summary">
      <div className="golden-verdict">
        <p className="headline" role="status">
          <StatusIcon status={stopper ? 'running' : 'interrupted'} />
          {stopper ? underWay : `Stopped after ${count}, so there are no pass rates.`}
        </p>
        {stopper && <progress aria-label="Tries made" value={done} max={total} />}
        {children}
      </div>
      {stopper && retry && (
        <p className="golden-notes muted">
          Asking again in {formatMs(retry.waitMs)}: {retry.cause}
        </p>
      )}
    </div>
  );
}

function Verdict({ serverId, outcome }: { serverId: string; outcome: GoldenOutcome }): ReactNode {
  const { result, summary, isBaseline } = outcome;
  const approve = (): unknown => approveResult(serverId);
  // With no baseline nothing can regress, but failed tries are no green light.
  const unproven = result.cases.some(({ passRate, baseline }) => passRate < 1 && !baseline);
  useCommand({ title: 'Make the golden result the baseline', disabled: isBaseline, run: approve });
  return (
    <div className="golden-summary">
      <div className="golden-verdict">
        <p className="headline" role="status">
          {result.passed && unproven ? (
            <span data-tone="warn">
              <Icon name="warning" label="Some tries failed" />
            </span>
          ) : (
            <StatusIcon status={result.passed ? 'passed' : 'failed'} />
          )}
          {summary}
        </p>
        <span className="muted">{formatTime(result.ranAt)}</span>
        <Button icon="check" disabled={isBaseline} onClick={approve}>
          {isBaseline ? 'This is the baseline' : 'Make it the baseline'}
        </Button>
        <Button
          icon="download"
          look="quiet"
          title="Export the result"
          onClick={() => exportResult(serverId)}
        />
      </div>
      {Boolean(result.notes?.length) && (
        <ul className="golden-notes muted">
          {result.notes?.map((note) => (
            <li key={note}>
              <Advice text={note} />
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}
