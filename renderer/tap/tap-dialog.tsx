import './tap.css';
import { type ReactNode, useState } from 'react';
import { joinCommand } from '../../shared/command-line.ts';
import { TAP_CLIENTS, type TapClient, tapSnippet } from '../../shared/tap-snippets.ts';
import { useServers } from '../servers/store.ts';
import { useCommand } from '../shell/commands.ts';
import { hostInfo } from '../shell/store.ts';
import { Button } from '../ui/button.tsx';
import { CopyButton } from '../ui/command-bar.tsx';
import { ask, Dialog } from '../ui/dialog.tsx';

const EXAMPLE = { command: ['python', '/path/to/server.py'], url: undefined };

export function TapButton(): ReactNode {
  const open = (): Promise<void> => ask<void>((close) => <TapDialog onClose={close} />);
  useCommand({ title: 'Record a real client', run: open });
  return <Button onClick={open}>Record a real client…</Button>;
}

/** Shows what to paste into a client's config. It edits no file. */
function TapDialog({ onClose }: { onClose(): void }): ReactNode {
  const servers = useServers((state) => state.servers).filter(
    ({ saved }) => !saved.url?.startsWith('ws') && (saved.command || saved.url),
  );
  const [client, setClient] = useState<TapClient>('claude-desktop');
  const [serverId, setServerId] = useState(servers[0]?.id);
  const { command, url } = servers.find(({ id }) => id === serverId)?.saved ?? EXAMPLE;
  const snippetFor = (each: TapClient): ReturnType<typeof tapSnippet> =>
    tapSnippet(each, { command, url, launcher: hostInfo().launcher });
  const { file, text, runFirst } = snippetFor(client);
  return (
    <Dialog
      title="Record a real client"
      className="tap-dialog"
      onClose={onClose}
      actions={<Button onClick={onClose}>Close</Button>}
    >
      <p className="muted">
        Put <code>tap</code> in your server's place. Each session then appears here as a run, and a call that
        hangs is diagnosed.
      </p>
      <div className="tap-row">
        <select
          aria-label="Client"
          value={client}
          onChange={({ target }) => setClient(target.value as TapClient)}
        >
          {TAP_CLIENTS.map((each) => (
            <option key={each} value={each}>
              {snippetFor(each).label}
            </option>
          ))}
        </select>
        {servers.length > 0 && (
          <select aria-label="Server" value={serverId} onChange={({ target }) => setServerId(target.value)}>
            {servers.map(({ id, name, saved }) => (
              <option key={id} value={id}>
                {name ?? saved.url ?? joinCommand(saved.command ?? [])}
              </option>
            ))}
          </select>
        )}
      </div>
      {runFirst && <Snippet title="Start the proxy first" text={runFirst} />}
      <Snippet title={`In ${file}`} text={text} />
      <p className="muted">
        Keep the name, variables and headers that the entry has now, and restart the client.
      </p>
    </Dialog>
  );
}

function Snippet({ title, text }: { title: string; text: string }): ReactNode {
  return (
    <section aria-label={title}>
      <div className="tap-row">
        <span className="spacer">{title}</span>
        <CopyButton title="Copy" text={text} />
      </div>
      <pre className="output">{text}</pre>
    </section>
  );
}
