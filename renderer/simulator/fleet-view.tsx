import { type ReactNode, useMemo } from 'react';
import { MAX_CONFIG_SERVERS } from '../../shared/api/simulator.ts';
import { type Fact, formatCount, formatElapsed } from '../../shared/measures.ts';
import { type SimulatorSummary, serverUrl } from '../../shared/simulator.ts';
import { clientFacts } from '../../shared/simulator-facts.ts';
import { countOf, formatMs } from '../../shared/wording.ts';
import { Facts } from '../run/measures.tsx';
import { Charts } from '../ui/chart/charts.tsx';
import { CopyButton } from '../ui/command-bar.tsx';
import { Icon } from '../ui/icon.tsx';
import { Prose } from '../ui/prose.tsx';
import { fleetCharts } from './fleet-charts.ts';
import type { Fleet } from './store.ts';

/** Where the fleet is, and what its client does. */
export function FleetView({ fleet, live }: { fleet: Fleet; live: boolean }): ReactNode {
  const { frames, servers, seed, warnings } = fleet;
  const group = useMemo(() => fleetCharts(frames, live), [frames, live]);
  const totals = fleet.summary ?? frames.at(-1);
  return (
    <section className="measures simulator-fleet" aria-label="Fleet">
      <div className="simulator-state">
        <p className="headline" role="status">
          <span data-tone={live ? 'good' : 'neutral'}>
            <Icon name={live ? 'passed' : 'stopped'} />
          </span>
          {live ? 'Serving' : 'Stopped serving'} {countOf(servers, 'server')}.
        </p>
        <span className="muted">
          seed {seed} · {formatElapsed(totals?.elapsed_ms ?? 0)}
        </span>
      </div>
      {live && <Addresses {...fleet} />}
      {warnings.map(({ message, hint }) => (
        <p key={message}>
          <span data-tone="warn">
            <Icon name="warning" label="Warning" />
          </span>{' '}
          <Prose text={`${message} ${hint}`} />
        </p>
      ))}
      {totals && <Facts look="figures" facts={figuresOf(totals)} />}
      {frames.length > 0 && <Charts group={group} />}
      {totals && <Facts look="facts" facts={clientFacts(totals)} />}
    </section>
  );
}

function Addresses({ url, servers, clientConfig }: Fleet): ReactNode {
  const first = serverUrl(url, 0);
  const listed =
    servers > MAX_CONFIG_SERVERS
      ? `the first ${formatCount(MAX_CONFIG_SERVERS)} servers`
      : countOf(servers, 'server');
  return (
    <dl className="facts simulator-addresses">
      <div>
        <dt className="muted">URL</dt>
        <dd>
          <code>{first}</code>
          <CopyButton title="Copy the URL" text={first} />
          {servers > 1 && <span className="muted">ids go up to {servers - 1}</span>}
        </dd>
      </div>
      <div>
        <dt className="muted">Client config</dt>
        <dd>
          <span>
            <code>mcpServers</code> with {listed}
          </span>
          {clientConfig && <CopyButton title="Copy the client config" text={clientConfig} />}
        </dd>
      </div>
    </dl>
  );
}

function figuresOf(totals: SimulatorSummary): Fact[] {
  const { refresh_ms: refreshes, stale_servers: stale } = totals;
  const faults = Object.values(totals.faults).reduce((sum, count) => sum + count);
  return [
    { label: 'Requests', value: formatCount(totals.requests) },
    { label: 'Notifications', value: formatCount(totals.notifications) },
    { label: 'Servers in use', value: formatCount(totals.servers_seen) },
    { label: 'Stale', value: formatCount(stale), tone: stale > 0 ? 'bad' : undefined },
    { label: 'Change to list, p99', value: refreshes.count > 0 ? formatMs(refreshes.p99) : '–' },
    ...(faults > 0 ? [{ label: 'Faults', value: formatCount(faults) }] : []),
  ];
}
