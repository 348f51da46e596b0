import './servers.css';
import { type ComponentType, lazy, type ReactNode, Suspense } from 'react';
import CheckScreen from '../check/check-screen.tsx';
import { navigate, notify, type Tab } from '../shell/store.ts';
import { ConfirmButton } from '../ui/confirm-button.tsx';
import { serverLabel } from './server-label.ts';
import { removeServer } from './servers.ts';
import { type Server, useServers } from './store.ts';
import { TargetForm } from './target-form.tsx';

const TABS: Record<Tab, { label: string; Screen: ComponentType<{ server: Server }> }> = {
  check: { label: 'Check', Screen: CheckScreen },
  console: { label: 'Console', Screen: lazy(() => import('../console/console-screen.tsx')) },
  load: { label: 'Load', Screen: lazy(() => import('../load/load-screen.tsx')) },
  contract: { label: 'Contract', Screen: lazy(() => import('../contract/contract-screen.tsx')) },
  golden: { label: 'Golden', Screen: lazy(() => import('../golden/golden-screen.tsx')) },
};

/** A tab's screen is a `.screen-body` and a `CommandBar`. */
export function ServerScreen({ id, tab }: { id: string; tab: Tab }): ReactNode {
  const server = useServers(({ servers }) => servers.find((candidate) => candidate.id === id));
  if (!server) return null;
  const { Screen } = TABS[tab];
  return (
    <>
      <header className="screen-header server-header">
        <h1>{serverLabel(server).name}</h1>
        <nav className="tabs" aria-label="Tabs of this server">
          {Object.entries(TABS).map(([name, { label }]) => (
            <button
              key={name}
              type="button"
              className="tab"
              aria-current={name === tab}
              onClick={() => navigate({ screen: 'server', serverId: id, tab: name as Tab })}
            >
              {label}
            </button>
          ))}
        </nav>
        <span className="spacer" />
        <ConfirmButton title="Remove this server" onConfirm={() => removeServer(id).catch(notify)} />
      </header>
      <TargetForm server={server} />
      <Suspense>
        <Screen server={server} />
      </Suspense>
    </>
  );
}
