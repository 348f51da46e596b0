import './check.css';
import { type KeyboardEvent, type ReactNode, useMemo } from 'react';
import { PRODUCT_NAME } from '../../shared/package.ts';
import { countOf } from '../../shared/wording.ts';
import { equivalentCommand } from '../run/equivalent-command.ts';
import { RunView } from '../run/run-view.tsx';
import { hostInfo, notify } from '../shell/store.ts';
import { Button } from '../ui/button.tsx';
import { CommandBar } from '../ui/command-bar.tsx';
import { ConfirmButton } from '../ui/confirm-button.tsx';
import { Failure } from '../ui/failure.tsx';
import { Placeholder } from '../ui/placeholder.tsx';
import { CallForm } from './call-form.tsx';
import { runDemo } from './demo.ts';
import { runCheck } from './jobs.ts';
import { readDraft } from './read-draft.ts';
import { serverLabel } from './server-label.ts';
import { removeServer } from './servers.ts';
import { type Server, useCheck } from './store.ts';
import { TargetForm } from './target-form.tsx';

export function CheckScreen({ id }: { id: string }): ReactNode {
  const server = useCheck(({ servers }) => servers.find((candidate) => candidate.id === id));
  return server && <ServerCheck server={server} />;
}

function ServerCheck({ server }: { server: Server }): ReactNode {
  const { id, draft, demo, listing, run } = server;
  const reading = useMemo(() => readDraft(draft, hostInfo()), [draft]);
  const runnable = Boolean(reading.request?.tool);
  const { name, detail } = serverLabel(server);
  const shown = reading.request ?? server.saved;
  const identity = listing?.server ?? run?.result?.server;

  function runOnShortcut(event: KeyboardEvent): void {
    if (event.key !== 'Enter' || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    void runCheck(id);
  }

  return (
    <>
      <header className="screen-header">
        <h1>{name}</h1>
        <span className="muted truncate">
          {[
            demo && detail,
            [identity?.name, identity?.version].join(' ').trim(),
            identity?.protocol_version && `MCP ${identity.protocol_version}`,
          ]
            .filter(Boolean)
            .join(' · ')}
        </span>
        <span className="spacer" />
        {demo === 'faulty' && run?.status === 'failed' && (
          <Button icon="play" onClick={() => runDemo('fixed')}>
            Run the fixed twin
          </Button>
        )}
        <ConfirmButton title="Remove this server" onConfirm={() => removeServer(id).catch(notify)} />
      </header>
      <section className="screen-body" aria-label="Check" onKeyDown={runOnShortcut}>
        <div className="check-forms">
          <TargetForm server={server} reading={reading} />
          <CallForm server={server} errors={reading.errors} runnable={runnable} />
        </div>
        <Outcome server={server} runnable={runnable} />
      </section>
      {demo ? (
        <CommandBar command={`${PRODUCT_NAME} demo`} />
      ) : (
        <CommandBar command={equivalentCommand({ ...shown, tool: shown.tool || 'TOOL' })} />
      )}
    </>
  );
}

function Outcome({ server, runnable }: { server: Server; runnable: boolean }): ReactNode {
  const { id, job, listing, listingError, run, draft } = server;
  if (listingError) {
    return (
      <Failure error={listingError}>
        {listingError.code === 'server-silent' && (
          <span className="muted">For the stacks of its start-up, name a tool and press Run.</span>
        )}
      </Failure>
    );
  }
  if (job?.name === 'list') return <Placeholder busy title="Asking the server for its tools" />;
  if (run) return <RunView run={run} onRunAgain={runnable ? () => runCheck(id) : undefined} />;
  if (listing?.tools.length === 0) {
    return <Placeholder title="This server has no tools">There is nothing to call.</Placeholder>;
  }
  if (!draft.tool) {
    return (
      <Placeholder
        title={listing ? `Pick one of ${countOf(listing.tools.length, 'tool')}` : 'List the tools'}
      >
        <p>No tool is called until you pick it and press Run.</p>
      </Placeholder>
    );
  }
  return (
    <Placeholder title="Ready to run">
      <p>
        Run calls <code>{draft.tool}</code> several times at once. A call that passes the threshold is slow,
        and one that outlasts the grace period too is stuck.
      </p>
    </Placeholder>
  );
}
