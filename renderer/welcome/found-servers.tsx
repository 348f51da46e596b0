import { type ReactNode, useEffect, useState } from 'react';
import { create } from 'zustand';
import type { Discovery, FoundServer } from '../../shared/api/app.ts';
import { joinCommand } from '../../shared/command-line.ts';
import { MASK, parseEntryReference, splitLinkedUrl } from '../../shared/entry-reference.ts';
import type { Target } from '../../shared/target.ts';
import { MAX_NAME_LENGTH } from '../../shared/window-settings.ts';
import { call } from '../api/client.ts';
import { startCheck } from '../check/actions.ts';
import { importServer } from '../servers/servers.ts';
import { notify, showServer } from '../shell/store.ts';
import { Button } from '../ui/button.tsx';
import { Icon } from '../ui/icon.tsx';

const useFound = create<{ discovery?: Discovery }>(() => ({}));

function discover(): void {
  call('servers.discover', {}).then((discovery) => useFound.setState({ discovery }), notify);
}

/** The servers that MCP clients on this machine are set up with. */
export function FoundServers(): ReactNode {
  const { discovery } = useFound();
  useEffect(discover, []);
  if (!discovery) return null;
  const { servers, unreadable, clients } = discovery;
  return (
    <section className="welcome-part" aria-labelledby="found-title">
      <div className="welcome-row">
        <div className="spacer">
          <h2 id="found-title">From your MCP clients</h2>
          <p className="muted">
            {servers.length > 0
              ? "Secrets stay in the client's config, and are read from there at each start."
              : `No server is set up in ${new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(clients)}.`}
          </p>
        </div>
        <Button look="quiet" icon="refresh" title="Look again" onClick={discover} />
      </div>
      {servers.length > 0 && (
        <ul className="found-servers">
          {[...servers.entries()].map(([index, server]) => (
            <FoundRow key={index} server={server} />
          ))}
        </ul>
      )}
      {unreadable.map(({ file, cause }) => (
        <Problem key={file} text={`${file} cannot be read: ${cause}.`} />
      ))}
    </section>
  );
}

function FoundRow({ server }: { server: FoundServer }): ReactNode {
  const { name, clients, file } = server;
  return (
    <li className="welcome-row">
      <div className="found-text">
        <p className="truncate" title={file}>
          <strong>{name}</strong> <span className="muted">{clients.join(', ')}</span>
        </p>
        {'target' in server ? (
          <Address target={server.target} />
        ) : (
          <Problem text={`${server.problem.message.split('\n')[0]} ${server.problem.hint}`} />
        )}
      </div>
      {'target' in server && <ImportButtons name={name.slice(0, MAX_NAME_LENGTH)} target={server.target} />}
    </li>
  );
}

function Address({ target: { command, url = '', cwd } }: { target: Target }): ReactNode {
  const address =
    command?.map((word) => (parseEntryReference(word) ? MASK : joinCommand([word]))).join(' ') ??
    splitLinkedUrl(url)?.shown ??
    url;
  // In full, since Check runs it and a project's config may come from anyone.
  return (
    <p className="mono muted">
      {address}
      {cwd && <span className="found-folder"> in {cwd}</span>}
    </p>
  );
}

function ImportButtons({ name, target }: { name: string; target: Target }): ReactNode {
  const [adding, setAdding] = useState(false);
  function add(open: (serverId: string) => unknown): void {
    setAdding(true);
    importServer(name, target)
      .then(open)
      .catch(notify)
      .finally(() => setAdding(false));
  }
  return (
    <>
      <Button
        look="quiet"
        aria-label={`Import ${name}`}
        title="Add it and start nothing"
        disabled={adding}
        onClick={() => add(showServer)}
      >
        Import
      </Button>
      <Button icon="play" aria-label={`Check ${name}`} disabled={adding} onClick={() => add(startCheck)}>
        Check
      </Button>
    </>
  );
}

function Problem({ text }: { text: string }): ReactNode {
  return (
    <p className="muted welcome-problem">
      <span data-tone="warn">
        <Icon name="warning" />
      </span>{' '}
      {text}
    </p>
  );
}
