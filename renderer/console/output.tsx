import type { ReactNode } from 'react';
import type { StreamName } from '../../shared/console.ts';
import { countOf } from '../../shared/wording.ts';
import { Failure } from '../ui/failure.tsx';
import { JsonView } from '../ui/json-view.tsx';
import { Placeholder } from '../ui/placeholder.tsx';
import { Tabs } from '../ui/tabs.tsx';
import { CallView } from './call-view.tsx';
import { Findings } from './findings.tsx';
import { Lines } from './lines.tsx';
import { QuestionCard } from './question-card.tsx';
import { Scroller } from './scroller.tsx';
import { useShownCall } from './selection.ts';
import { type OutputTab, updateConsole, useConsole } from './store.ts';

/** What comes back from the server. */
export function Output({ serverId }: { serverId: string }): ReactNode {
  const output = useConsole(serverId, 'output');
  const findings = useConsole(serverId, 'findings');
  const stream = (id: StreamName, label: string): { id: OutputTab; label: ReactNode } => ({
    id,
    label: (
      <>
        {label} <LineCount serverId={serverId} stream={id} />
      </>
    ),
  });
  const warnings = findings.length > 0 && (
    <span className="console-count" data-tone="warn">
      {countOf(findings.length, 'finding')}
    </span>
  );
  return (
    <section className="console-pane" aria-label="Output">
      <Tabs
        label="Output"
        tabs={[
          { id: 'result', label: 'Result' },
          stream('traffic', 'Traffic'),
          stream('logs', 'Logs'),
          stream('stderr', 'Stderr'),
          { id: 'server', label: <>Server {warnings}</> },
        ]}
        selected={output}
        onSelect={(id) => updateConsole(serverId, { output: id })}
      >
        {output === 'result' ? (
          <Result serverId={serverId} />
        ) : output === 'server' ? (
          <About serverId={serverId} />
        ) : (
          <Lines key={output} serverId={serverId} stream={output} />
        )}
      </Tabs>
    </section>
  );
}

function LineCount({ serverId, stream }: { serverId: string; stream: StreamName }): ReactNode {
  const count = useConsole(serverId, 'lines')[stream].at(-1)?.number;
  return count && <span className="console-count">{count.toLocaleString()}</span>;
}

function Result({ serverId }: { serverId: string }): ReactNode {
  const status = useConsole(serverId, 'status');
  const error = useConsole(serverId, 'error');
  const findings = useConsole(serverId, 'findings');
  const questions = useConsole(serverId, 'questions');
  const call = useShownCall(serverId);
  const [question] = questions;
  if (call) return <CallView key={call.id} serverId={serverId} call={call} />;
  if (error)
    return (
      <Scroller>
        <Failure error={error} />
        <Findings serverId={serverId} findings={findings.filter(({ location }) => location)} />
      </Scroller>
    );
  if (question)
    return (
      <Scroller>
        <QuestionCard key={question.id} serverId={serverId} question={question} />
      </Scroller>
    );
  if (status === 'connecting') return <Placeholder busy title="Waiting for the server" />;
  return (
    <Placeholder title="No calls yet">
      {status === 'connected'
        ? 'Results appear here. A call that stalls is diagnosed.'
        : 'Connect to make one.'}
    </Placeholder>
  );
}

function About({ serverId }: { serverId: string }): ReactNode {
  const greeting = useConsole(serverId, 'greeting');
  const findings = useConsole(serverId, 'findings');
  if (!greeting && findings.length === 0) return <Placeholder title="The server has not introduced itself" />;
  return (
    <Scroller>
      <Findings serverId={serverId} findings={findings} />
      {greeting && <JsonView value={greeting} label="What the server says of itself" />}
    </Scroller>
  );
}
