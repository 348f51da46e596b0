import type { ReactNode } from 'react';
import { serverLabel } from '../servers/server-label.ts';
import { commitTarget } from '../servers/servers.ts';
import type { Server } from '../servers/store.ts';
import { Button } from '../ui/button.tsx';
import { Icon } from '../ui/icon.tsx';
import { RunButton } from '../ui/run-button.tsx';
import { runLoad } from './run-load.ts';
import { serverTable } from './starter.ts';
import { editText, textOf, useLoadTab } from './store.ts';

/** Which server gets the load, beside the button that sends it. */
export function RunBar({ server }: { server: Server }): ReactNode {
  const { id } = server;
  const review = useLoadTab(id, (tab) => tab.review);
  const stopper = useLoadTab(id, (tab) => tab.stopper);
  const runnable = review?.diagnostics.every(({ severity }) => severity !== 'error');
  const usesTab = review !== undefined && !review.unreadable && review.ownServer === undefined;

  const addServer = (): void => {
    const target = commitTarget(id);
    if (target) editText(server, `${textOf(server).trimEnd()}\n\n${serverTable(target)}`);
  };

  return (
    <div className="toolbar load-bar">
      <p className="load-target" role="note" aria-label="Target">
        {usesTab && (
          <span className="muted truncate">
            The load goes to the server above, <b>{serverLabel(server).name}</b>
          </span>
        )}
        {review?.ownServer !== undefined && (
          <>
            <span data-tone="warn">
              <Icon name="warning" /> The load goes to the config's own [server], not the one above
            </span>
            <code>{review.ownServer}</code>
          </>
        )}
      </p>
      {usesTab && (
        <Button look="quiet" title="Write it into the config, for a terminal or CI" onClick={addServer}>
          Add as [server]
        </Button>
      )}
      <RunButton
        titles={{ run: 'Run the load', stop: 'Stop the load' }}
        stopper={stopper}
        disabled={!runnable}
        onRun={() => runLoad(server)}
      />
    </div>
  );
}
