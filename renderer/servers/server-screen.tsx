import './servers.css';
import { type ComponentType, lazy, type ReactNode } from 'react';
import CheckScreen from '../check/check-screen.tsx';
import { Guarded } from '../shell/guarded.tsx';
import type { Tab } from '../shell/store.ts';
import { FieldNames } from '../ui/field-names.ts';
import { Placeholder } from '../ui/placeholder.tsx';
import { TARGET_FIELDS } from './field-names.ts';
import { ServerHeader } from './server-header.tsx';
import { type Server, useServers } from './store.ts';
import { TargetForm } from './target-form.tsx';

const SCREENS: Record<Tab, ComponentType<{ server: Server }>> = {
  check: CheckScreen,
  console: lazy(() => import('../console/console-screen.tsx')),
  load: lazy(() => import('../load/load-screen.tsx')),
  contract: lazy(() => import('../contract/contract-screen.tsx')),
  golden: lazy(() => import('../golden/golden-screen.tsx')),
};

/** A tab's screen is a `.screen-body` and a `CommandBar`. */
export function ServerScreen({ id, tab }: { id: string; tab: Tab }): ReactNode {
  const server = useServers(({ servers }) => servers.find((candidate) => candidate.id === id));
  if (!server)
    return <Placeholder title="This server was removed">Its runs are still under Runs.</Placeholder>;
  const Screen = SCREENS[tab];
  return (
    <>
      <ServerHeader server={server} tab={tab} />
      <TargetForm server={server} />
      <Guarded>
        <FieldNames value={TARGET_FIELDS}>
          <Screen server={server} />
        </FieldNames>
      </Guarded>
    </>
  );
}
