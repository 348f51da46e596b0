import type { ReactNode } from 'react';
import { formatMs } from '../../shared/wording.ts';
import { VirtualList } from '../ui/virtual-list.tsx';
import { CallStatus } from './call-status.tsx';
import { editAgain, useShownCall } from './selection.ts';
import { updateConsole, useConsole } from './store.ts';

export function History({ serverId }: { serverId: string }): ReactNode {
  const calls = useConsole(serverId, 'calls');
  const questions = useConsole(serverId, 'questions');
  const shown = useShownCall(serverId);
  return (
    <section className="console-pane">
      <h2 className="tabs console-heading">History</h2>
      {calls.length === 0 ? (
        <p className="console-note muted">No calls yet.</p>
      ) : (
        <VirtualList
          label="History"
          items={calls}
          rowHeight={26}
          selected={shown && calls.indexOf(shown)}
          onSelect={({ id }) => updateConsole(serverId, { shownCall: id, output: 'result' })}
          onOpen={(call) => editAgain(serverId, call)}
        >
          {(call) => (
            <>
              <CallStatus call={call} questions={questions} />
              <span className="mono truncate spacer">{call.name}</span>
              {call.ms !== undefined && <span className="console-count">{formatMs(call.ms)}</span>}
            </>
          )}
        </VirtualList>
      )}
    </section>
  );
}
