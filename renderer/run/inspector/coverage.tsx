import type { ReactNode } from 'react';
import type { ToolReport } from '../../../shared/check.ts';
import { countOf } from '../../../shared/wording.ts';
import { Button } from '../../ui/button.tsx';
import { useFieldNames } from '../../ui/field-names.ts';
import { Icon } from '../../ui/icon.tsx';
import { Advice } from '../../ui/prose.tsx';
import { VirtualList } from '../../ui/virtual-list.tsx';
import { EXPERIMENT_LOOKS, type Experiment, type Look } from '../experiments.ts';

const ROW_PX = 30;

/** In the order of the list: what needs the user comes first. */
const TOOL_LOOKS: Record<ToolReport['status'], Look & { why?: string }> = {
  faulty: { label: 'Faulty', icon: 'failed', tone: 'bad' },
  refused: { label: 'Refused', icon: 'warning', tone: 'warn' },
  answered: { label: 'Answered', icon: 'passed', tone: 'good' },
  'not-reached': { label: 'Not reached', icon: 'idle', tone: 'neutral', why: 'It had no turn.' },
  paired: {
    label: 'Paired',
    icon: 'passed',
    tone: 'neutral',
    why: 'It is called only to look for lost updates.',
  },
  'left-out': { label: 'Left out', icon: 'stopped', tone: 'neutral', why: 'It is not marked read-only.' },
};

function Status({ look: { label, icon, tone } }: { look: Look }): ReactNode {
  return (
    <span>
      <span data-tone={tone}>
        <Icon name={icon} />
      </span>{' '}
      {label}
    </span>
  );
}

export function ExperimentList({
  experiments,
  notes,
}: {
  experiments: Experiment[];
  notes: string[];
}): ReactNode {
  const reword = useFieldNames();
  return (
    <>
      <ul aria-label="Experiments">
        {experiments.map(({ name, title, status, note, calls }) => (
          <li key={name} className="coverage-row">
            <Status look={EXPERIMENT_LOOKS[status]} />
            <span className="truncate">{title}</span>
            <span className="muted truncate" title={note && reword(note)}>
              <code>{name}</code>
              {note && ` · ${reword(note)}`}
            </span>
            <span className="muted">{calls > 0 && countOf(calls, 'call')}</span>
          </li>
        ))}
      </ul>
      {notes.length > 0 && (
        <div className="pane muted">
          {notes.map((note) => (
            <p key={note}>
              <Advice text={note} />
            </p>
          ))}
        </div>
      )}
    </>
  );
}

interface ToolListProps {
  tools: ToolReport[];
  onEdit?(tool: ToolReport): void;
}

export function ToolList({ tools, onEdit }: ToolListProps): ReactNode {
  const sorted = Object.keys(TOOL_LOOKS).flatMap((wanted) => tools.filter(({ status }) => status === wanted));
  if (tools.length === 0) return <p className="pane muted">The server lists no tools.</p>;
  return (
    <VirtualList label="Tools" className="coverage-tools" items={sorted} rowHeight={ROW_PX}>
      {(tool) => <ToolRow tool={tool} onEdit={onEdit} />}
    </VirtualList>
  );
}

function ToolRow({ tool, onEdit }: { tool: ToolReport } & Pick<ToolListProps, 'onEdit'>): ReactNode {
  const { name, status, reply } = tool;
  const args = tool.args && JSON.stringify(tool.args);
  const action = args ? 'Set arguments' : 'Include';
  return (
    <div className="coverage-row">
      <Status look={TOOL_LOOKS[status]} />
      <code className="truncate" title={name}>
        {name}
      </code>
      <span className="muted truncate" title={[args, reply].filter(Boolean).join('\n')}>
        {args ? <code>{args}</code> : TOOL_LOOKS[status].why}
        {reply && ` → ${reply}`}
      </span>
      {onEdit && (
        <Button aria-label={`${action}: ${name}`} onClick={() => onEdit(tool)}>
          {action}
        </Button>
      )}
    </div>
  );
}
