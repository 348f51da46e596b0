import './golden.css';
import { type ReactNode, useEffect, useMemo } from 'react';
import type { Snapshot } from '../../shared/api/contract.ts';
import { loadSnapshots } from '../contract/actions.ts';
import { useContract } from '../contract/store.ts';
import { TARGET_FIELDS } from '../servers/field-names.ts';
import type { Server } from '../servers/store.ts';
import { Button } from '../ui/button.tsx';
import { CommandBar } from '../ui/command-bar.tsx';
import { Failure } from '../ui/failure.tsx';
import { FieldNames } from '../ui/field-names.ts';
import { SplitPane } from '../ui/split-pane.tsx';
import { Tabs } from '../ui/tabs.tsx';
import { errorsIn } from './case-draft.ts';
import { CaseForm } from './case-form.tsx';
import { CaseList, NoCases } from './case-list.tsx';
import { deleteCase, openGolden, showError } from './cases.ts';
import { goldenCommand } from './command.ts';
import { ModelForm } from './model-form.tsx';
import { RunSummary } from './run-summary.tsx';
import { GOLDEN_FIELDS } from './settings-draft.ts';
import { standings } from './standings.ts';
import { type GoldenState, updateGolden, useGolden } from './store.ts';
import { Tries } from './tries.tsx';
import { useTools } from './use-tools.ts';

export default function GoldenScreen({ server }: { server: Server }): ReactNode {
  const { id: serverId } = server;
  const state = useGolden(serverId);
  const { defaultUrl, cases, error, snapshotId } = state;
  const { list } = useContract(serverId);
  const snapshot = list?.snapshots.find(({ id }) => id === snapshotId);
  const snapshotIsGone = Boolean(list && snapshotId && !snapshot);
  useEffect(() => void openGolden(serverId).catch((error) => showError(serverId, error)), [serverId]);
  useEffect(() => void loadSnapshots(serverId), [serverId]);
  useEffect(() => {
    if (snapshotIsGone) updateGolden(serverId, { snapshotId: undefined });
  }, [serverId, snapshotIsGone]);

  return (
    <FieldNames value={{ ...TARGET_FIELDS, ...GOLDEN_FIELDS }}>
      <div className="screen-body">
        {defaultUrl && <ModelForm serverId={serverId} state={state} list={list} />}
        {error ? (
          <div className="golden-summary">
            <Failure error={error}>
              <Button onClick={() => updateGolden(serverId, { error: undefined })}>Dismiss</Button>
            </Failure>
          </div>
        ) : (
          cases.length > 0 && <RunSummary serverId={serverId} state={state} />
        )}
        {defaultUrl &&
          (cases.length > 0 ? (
            <Cases server={server} state={state} snapshot={snapshot} />
          ) : (
            <NoCases serverId={serverId} />
          ))}
      </div>
      <CommandBar command={goldenCommand(state, snapshot)} />
    </FieldNames>
  );
}

interface CasesProps {
  server: Server;
  state: GoldenState;
  snapshot?: Snapshot;
}

function Cases({ server, state, snapshot }: CasesProps): ReactNode {
  const tools = useTools(server, snapshot);
  const { cases, selectedKey, newKey, pane } = state;
  const errors = useMemo(() => errorsIn(cases), [cases]);
  const standingOf = standings(state);
  const selected = cases.find(({ key }) => key === selectedKey);
  return (
    <div className="golden-main">
      <SplitPane id="golden-cases" initial={56}>
        <CaseList serverId={server.id} state={state} errors={errors} standingOf={standingOf} />
        {selected && (
          <Tabs
            label="Views of the case"
            tabs={[
              { id: 'case', label: 'Case' },
              { id: 'tries', label: 'Tries' },
            ]}
            selected={pane}
            onSelect={(chosen) => updateGolden(server.id, { pane: chosen })}
            actions={
              <Button
                icon="trash"
                look="quiet"
                title="Delete this case"
                onClick={() => deleteCase(server.id, selected)}
              />
            }
          >
            {pane === 'case' ? (
              <CaseForm
                key={selected.key}
                server={server}
                state={state}
                draft={selected}
                tools={tools}
                errors={(selected.key !== newKey && errors.get(selected.key)) || {}}
              />
            ) : (
              <Tries
                key={selected.key}
                draft={selected}
                standing={standingOf(selected.id)}
                running={Boolean(state.attempt?.stopper)}
              />
            )}
          </Tabs>
        )}
      </SplitPane>
    </div>
  );
}
