import type { ReactNode } from 'react';
import type { Interval } from '../../shared/golden-rates.ts';
import { useCommand } from '../shell/commands.ts';
import { Button } from '../ui/button.tsx';
import { Placeholder } from '../ui/placeholder.tsx';
import { VirtualList } from '../ui/virtual-list.tsx';
import type { CaseErrors } from './case-draft.ts';
import { addCase } from './cases.ts';
import { exportCases, importCases } from './files.ts';
import { passesIn, type Standing, type StandingOf } from './standings.ts';
import { type GoldenState, updateGolden } from './store.ts';

interface CaseListProps {
  serverId: string;
  state: GoldenState;
  errors: Map<number, CaseErrors>;
  standingOf: StandingOf;
}

export function CaseList({ serverId, state, errors, standingOf }: CaseListProps): ReactNode {
  const { cases, selectedKey, attempt, note } = state;
  useCommand({ title: 'Export the golden cases', run: () => exportCases(serverId) });
  return (
    <>
      <div className="golden-case-actions">
        <AddButtons serverId={serverId} look="quiet" />
        <Button icon="download" look="quiet" onClick={() => exportCases(serverId)}>
          Export
        </Button>
        <span className="muted truncate" role="status" title={note}>
          {note}
        </span>
      </div>
      <div className="golden-columns golden-head muted" aria-hidden>
        <span>Case</span>
        <span>Pass rate, with its 95% interval</span>
        <span>Baseline</span>
      </div>
      <VirtualList
        label="Cases"
        className="golden-cases"
        items={cases}
        rowHeight={48}
        selected={cases.findIndex(({ key }) => key === selectedKey)}
        onSelect={({ key }) => updateGolden(serverId, { selectedKey: key, newKey: undefined })}
      >
        {({ key, id, prompt }) => (
          <div className="golden-columns">
            <div>
              <p className="truncate">
                <b>{id}</b>{' '}
                {errors.has(key) ? (
                  <span data-tone="warn">unfinished</span>
                ) : (
                  standingOf(id).edited && <span className="muted">edited</span>
                )}
              </p>
              <p className="muted truncate">{prompt}</p>
            </div>
            <Rates standing={standingOf(id)} repeat={attempt?.repeat} />
          </div>
        )}
      </VirtualList>
    </>
  );
}

export function NoCases({ serverId }: { serverId: string }): ReactNode {
  return (
    <Placeholder title="No cases yet">
      <p>
        A case is what a user says, and the tool that a model should then pick. It catches a description that
        leads models astray, and calls no tool.
      </p>
      <p className="actions">
        <AddButtons serverId={serverId} look="plain" />
      </p>
    </Placeholder>
  );
}

function AddButtons({ serverId, look }: { serverId: string; look: 'plain' | 'quiet' }): ReactNode {
  useCommand({ title: 'Add a golden case', run: () => addCase(serverId) });
  useCommand({ title: 'Import golden cases', run: () => importCases(serverId) });
  return (
    <>
      <Button icon="plus" look={look} onClick={() => addCase(serverId)}>
        Add a case
      </Button>
      <Button icon="upload" look={look} onClick={() => importCases(serverId)}>
        Import
      </Button>
    </>
  );
}

/** `repeat` is given while the run has no result. */
function Rates({
  standing: { tries, rates, edited },
  repeat,
}: {
  standing: Standing;
  repeat?: number;
}): ReactNode {
  if (repeat) {
    return (
      <div>
        <p>
          {tries.length} of {repeat} tried
        </p>
        <p className="muted">{tries.length > 0 && `${passesIn(tries)} passed`}</p>
      </div>
    );
  }
  if (!rates) return <p className="muted">Not run</p>;
  const { result, words } = rates;
  return (
    <>
      <div className="golden-rate">
        <div>
          <p>
            <b data-tone={edited ? 'neutral' : words.tone}>{words.rate}</b>
          </p>
          <p className="muted">{words.interval}</p>
        </div>
        <div className="golden-intervals" aria-hidden>
          <IntervalBar {...result} tone={edited ? 'neutral' : words.tone} />
          {result.baseline && <IntervalBar {...result.baseline} tone="neutral" />}
        </div>
      </div>
      <div>
        <p>{words.baseline || <span className="muted">–</span>}</p>
        <p className="truncate" data-tone={result.baseline?.regressed ? 'bad' : 'neutral'}>
          {words.change}
        </p>
      </div>
    </>
  );
}

function IntervalBar(props: { passRate: number; interval?: Interval; tone: string }): ReactNode {
  const { passRate, interval: [low, high] = [passRate, passRate], tone } = props;
  return (
    <div data-tone={tone}>
      <span style={{ left: `${low * 100}%`, width: `${(high - low) * 100}%` }} />
      <i style={{ left: `${passRate * 100}%` }} />
    </div>
  );
}
