import './inspector.css';
import type { ReactNode } from 'react';
import type { ToolReport } from '../../../shared/check.ts';
import type { Finding } from '../../../shared/findings.ts';
import { isTapRequest } from '../../../shared/tap.ts';
import { Traffic } from '../../tap/traffic.tsx';
import { Tabs } from '../../ui/tabs.tsx';
import { experimentsOf, progressOf } from '../experiments.ts';
import { shortPlace } from '../paths.ts';
import { findingsOf, type RunState } from '../run-state.ts';
import { type Choice, keyOf, type Panel, type Selection } from '../selection.ts';
import { CallReply, CallRequest } from './call-detail.tsx';
import { ExperimentList, ToolList } from './coverage.tsx';
import { FindingDetail } from './finding-detail.tsx';
import { FindingLabel } from './finding-label.tsx';
import { Pane } from './pane.tsx';
import { StderrLog } from './stderr-log.tsx';

interface InspectorProps {
  run: RunState;
  selection: Selection;
  onChoose(choice: Choice): void;
  onEditTool?(tool: ToolReport): void;
}

export function Inspector(props: InspectorProps): ReactNode {
  const { run, selection, onChoose } = props;
  const findings = findingsOf(run);
  const experiments = experimentsOf(run);
  const tools = run.result?.check?.tools;
  const { calls, stderr } = run.trace;
  const tabs: { panel: Panel; label: string; count?: string | false; shown: boolean }[] = [
    { panel: 'findings', label: 'Findings', count: `${findings.length}`, shown: findings.length > 0 },
    {
      panel: 'experiments',
      label: 'Experiments',
      count: run.status === 'running' && progressOf(experiments),
      shown: experiments.length > 0,
    },
    { panel: 'tools', label: 'Tools', count: `${tools?.length}`, shown: Boolean(tools) },
    {
      panel: 'call',
      label: 'Call',
      shown: selection.panel === 'call' || (calls.length > 0 && findings.length === 0),
    },
    { panel: 'traffic', label: 'Traffic', shown: isTapRequest(run.request) },
    {
      panel: 'stderr',
      label: 'Stderr',
      count: stderr.length > 0 && stderr.length.toLocaleString('en'),
      shown: true,
    },
  ];
  return (
    <section className="inspector" aria-label="Inspector">
      <Tabs<Panel>
        label="Details of the run"
        tabs={tabs
          .filter(({ shown }) => shown)
          .map(({ panel, label, count }) => ({
            id: panel,
            label: (
              <>
                {label} {count && <span className="muted">{count}</span>}
              </>
            ),
          }))}
        selected={selection.panel}
        onSelect={onChoose}
      >
        <PanelBody {...props} />
      </Tabs>
    </section>
  );
}

function PanelBody({
  run,
  selection: { panel, call, finding },
  onChoose,
  onEditTool,
}: InspectorProps): ReactNode {
  const request = call && <CallRequest call={call} run={run} />;
  if (panel === 'stderr')
    return (
      <Pane flush>
        <StderrLog lines={run.trace.stderr} />
      </Pane>
    );
  if (panel === 'traffic') return <Traffic key={run.id} run={run} />;
  if (panel === 'tools') return <ToolList tools={run.result?.check?.tools ?? []} onEdit={onEditTool} />;
  if (panel === 'experiments')
    return (
      <Pane flush>
        <ExperimentList experiments={experimentsOf(run)} notes={run.result?.notes ?? []} />
      </Pane>
    );
  if (finding) {
    return (
      <>
        <FindingList findings={findingsOf(run)} current={finding} onChoose={onChoose} />
        <FindingDetail
          key={keyOf(finding)}
          finding={finding}
          cwd={run.request.target.cwd}
          runId={run.id}
          call={call}
        >
          {request}
          {call && call.outcome !== 'deadlock' && <CallReply call={call} run={run} />}
        </FindingDetail>
      </>
    );
  }
  if (!call) return <p className="pane muted">Select a call to see its request and reply.</p>;
  return (
    <div className="panes">
      <Pane>
        <CallReply call={call} run={run} />
      </Pane>
      <Pane>{request}</Pane>
    </div>
  );
}

function FindingList({
  findings,
  current,
  onChoose,
}: { findings: Finding[]; current: Finding } & Pick<InspectorProps, 'onChoose'>): ReactNode {
  if (findings.length < 2) return null;
  const rows = findings.map((finding, position) => ({ finding, position }));
  return (
    <ul className="finding-list" aria-label="Findings">
      {rows.map(({ finding, position }) => (
        <li key={position}>
          <button
            type="button"
            aria-current={finding === current}
            onClick={() => onChoose({ finding: keyOf(finding) })}
          >
            <FindingLabel finding={finding} />
            <code className="truncate">{finding.tool}</code>
            <span className="muted truncate">{finding.summary}</span>
            <code className="muted">{finding.location && shortPlace(finding.location)}</code>
          </button>
        </li>
      ))}
    </ul>
  );
}
