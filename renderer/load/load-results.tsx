import type { ReactNode } from 'react';
import { RunView } from '../run/run-view.tsx';
import { listTools } from '../servers/servers.ts';
import type { Server } from '../servers/store.ts';
import { Button } from '../ui/button.tsx';
import { Failure } from '../ui/failure.tsx';
import { Placeholder } from '../ui/placeholder.tsx';
import { loadTestCall } from './add-call.ts';
import { useLoadTab } from './store.ts';

export function LoadResults({ server }: { server: Server }): ReactNode {
  const run = useLoadTab(server.id, (tab) => tab.run);
  const refusal = useLoadTab(server.id, (tab) => tab.refusal);
  return (
    <div className="load-results">
      {refusal && <Failure error={refusal} />}
      {run && <RunView run={run} />}
      {!run && !refusal && <NoRun server={server} />}
    </div>
  );
}

function NoRun({ server }: { server: Server }): ReactNode {
  const { id, listing, lister, listingError } = server;
  const list = (
    <Button icon={lister && 'spinner'} disabled={Boolean(lister)} onClick={() => listTools(id)}>
      List tools
    </Button>
  );
  if (listingError) return <Failure error={listingError}>{list}</Failure>;

  const startFrom = (name: string): void => {
    const tool = listing?.tools.find((each) => each.name === name);
    if (tool) loadTestCall(id, { name, args: tool.example });
  };
  return (
    <Placeholder title="No load test yet">
      <p>
        Run calls the config's tool many times, with its real effect, and charts rate, latency, errors and
        memory as they happen.
      </p>
      <div className="actions">
        {listing ? (
          <select aria-label="Start from a tool" value="" onChange={({ target }) => startFrom(target.value)}>
            <option value="">Start from a tool…</option>
            {[...new Set(listing.tools.map(({ name }) => name))].map((name) => (
              <option key={name} value={name}>
                {name}
              </option>
            ))}
          </select>
        ) : (
          list
        )}
      </div>
    </Placeholder>
  );
}
