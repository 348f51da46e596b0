import './inspector.css';
import type { ReactNode } from 'react';
import type { Finding, FindingKind } from '../../../shared/findings.ts';
import { Icon } from '../../ui/icon.tsx';
import { shortPlace } from '../paths.ts';
import type { RunState } from '../run-state.ts';
import type { Choice, Selection } from '../selection.ts';
import { CallReply, CallRequest } from './call-detail.tsx';
import { FindingDetail } from './finding-detail.tsx';
import { StderrLog } from './stderr-log.tsx';

const SEVERITIES = {
  error: { icon: 'failed', tone: 'bad' },
  warning: { icon: 'warning', tone: 'warn' },
  info: { icon: 'alert', tone: 'neutral' },
} as const;

interface InspectorProps {
  run: RunState;
  selection: Selection;
  onChoose(choice: Choice): void;
}

export function Inspector({ run, selection, onChoose }: InspectorProps): ReactNode {
  const { call, finding, stderr } = selection;
  const tabs = (run.result?.findings ?? []).map((item, position) => ({ item, position }));
  const lines = run.trace.stderr;
  const plainCall = finding ? undefined : (call ?? (tabs.length === 0 ? run.trace.calls[0] : undefined));
  return (
    <section className="inspector" aria-label="Inspector">
      <div className="tabs">
        {tabs.map(({ item, position }) => (
          <Tab key={position} current={item === finding} onClick={() => onChoose({ finding: position })}>
            <FindingLabel finding={item} />
          </Tab>
        ))}
        {plainCall && (
          <Tab current={Boolean(call)} onClick={() => onChoose({ call: plainCall.index })}>
            Call {plainCall.index}
          </Tab>
        )}
        <Tab current={Boolean(stderr)} onClick={() => onChoose('stderr')}>
          Stderr {lines.length > 0 && <span className="muted">{lines.length.toLocaleString('en')}</span>}
        </Tab>
      </div>
      {stderr && <StderrLog lines={lines} />}
      {finding && <FindingDetail run={run} finding={finding} call={call} />}
      {call && !finding && (
        <div className="panes">
          <div className="pane">
            <CallReply call={call} />
          </div>
          <div className="pane">
            <CallRequest call={call} run={run} />
          </div>
        </div>
      )}
      {!stderr && !finding && !call && (
        <p className="pane muted">Select a call to see its request and reply.</p>
      )}
    </section>
  );
}

function Tab({
  current,
  onClick,
  children,
}: {
  current: boolean;
  onClick(): void;
  children: ReactNode;
}): ReactNode {
  return (
    <button type="button" className="tab" aria-current={current} onClick={onClick}>
      {children}
    </button>
  );
}

function FindingLabel({ finding: { kind, severity, location } }: { finding: Finding }): ReactNode {
  const { icon, tone } = SEVERITIES[severity];
  return (
    <>
      <span data-tone={tone}>
        <Icon name={icon} label={severity} />
      </span>
      {kindTitle(kind)}
      {location && <span className="muted mono">{shortPlace(location)}</span>}
    </>
  );
}

function kindTitle(kind: FindingKind): string {
  return kind.charAt(0).toUpperCase() + kind.slice(1).replaceAll('-', ' ');
}
