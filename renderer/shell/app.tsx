import './shell.css';
import type { ReactNode } from 'react';
import { CheckScreen } from '../check/check-screen.tsx';
import { RunScreen } from '../runs/run-screen.tsx';
import { RunsScreen } from '../runs/runs-screen.tsx';
import { Button } from '../ui/button.tsx';
import { Failure } from '../ui/failure.tsx';
import { WelcomeScreen } from '../welcome/welcome-screen.tsx';
import { Rail } from './rail.tsx';
import { type Route, useShell } from './store.ts';

export function App(): ReactNode {
  const { route, host, fatal, notice } = useShell();
  if (fatal) {
    return (
      <main className="fatal">
        <Failure error={fatal} />
      </main>
    );
  }
  if (!host) return null;
  return (
    <div className="app">
      <Rail />
      <main className="screen">
        <Screen route={route} />
      </main>
      {notice && (
        <div className="notice">
          <Failure error={notice}>
            <Button onClick={() => useShell.setState({ notice: undefined })}>Dismiss</Button>
          </Failure>
        </div>
      )}
    </div>
  );
}

function Screen({ route }: { route: Route }): ReactNode {
  switch (route.screen) {
    case 'welcome':
      return <WelcomeScreen />;
    case 'check':
      return <CheckScreen key={route.serverId} id={route.serverId} />;
    case 'runs':
      return route.runId ? <RunScreen key={route.runId} id={route.runId} /> : <RunsScreen />;
  }
}
