import './console.css';
import type { ReactNode } from 'react';
import { checkRequestSchema } from '../../shared/check.ts';
import { PROBE_DEFAULTS } from '../../shared/defaults.ts';
import { equivalentCommand } from '../run/equivalent-command.ts';
import { targetOf } from '../servers/servers.ts';
import type { Server } from '../servers/store.ts';
import { CommandBar } from '../ui/command-bar.tsx';
import { Placeholder } from '../ui/placeholder.tsx';
import { SplitPane } from '../ui/split-pane.tsx';
import { Browser } from './browser.tsx';
import { ConnectionBar } from './connection-bar.tsx';
import { NO_VALUES, problemWith, toText } from './form/draft.ts';
import { History } from './history.tsx';
import { Output } from './output.tsx';
import { RequestPane } from './request-pane.tsx';
import { useEntry } from './selection.ts';
import { keyOf, useConsole } from './store.ts';

export default function ConsoleScreen({ server }: { server: Server }): ReactNode {
  const { id } = server;
  const status = useConsole(id, 'status');
  const listed = useConsole(id, 'tools') !== undefined;
  return (
    <>
      <div className="screen-body console" key={id}>
        <ConnectionBar server={server} />
        {status === 'idle' && <Invitation />}
        {status !== 'idle' && !listed && <Output serverId={id} />}
        {listed && (
          <SplitPane id="console" initial={27}>
            <SplitPane id="console-lists" direction="column" initial={64}>
              <Browser serverId={id} />
              <History serverId={id} />
            </SplitPane>
            <SplitPane id="console-call" direction="column" initial={40}>
              <RequestPane serverId={id} />
              <Output serverId={id} />
            </SplitPane>
          </SplitPane>
        )}
      </div>
      <EquivalentCommand server={server} />
    </>
  );
}

function Invitation(): ReactNode {
  return (
    <Placeholder title="No connection yet">
      <p>
        Connect to call the server's tools by hand, read its resources and prompts, and watch every message.
        Nothing here is stored.
      </p>
    </Placeholder>
  );
}

function EquivalentCommand({ server }: { server: Server }): ReactNode {
  const entry = useEntry(server.id);
  const drafts = useConsole(server.id, 'drafts');
  const target = targetOf(server) ?? server.saved;
  const draft = (entry && drafts[keyOf(entry)]) ?? NO_VALUES;
  if (entry?.kind !== 'tool' || problemWith(draft))
    return (
      <CommandBar
        label="Check it in a terminal"
        command={equivalentCommand(checkRequestSchema.parse({ target }))}
      />
    );
  const args = JSON.parse(toText(draft));
  return (
    <CommandBar
      command={equivalentCommand({ ...PROBE_DEFAULTS, target, tool: entry.name, args, concurrent: 1 })}
    />
  );
}
