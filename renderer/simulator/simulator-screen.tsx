import './simulator.css';
import type { ReactNode } from 'react';
import { CommandBar } from '../ui/command-bar.tsx';
import { Failure } from '../ui/failure.tsx';
import { Placeholder } from '../ui/placeholder.tsx';
import { RunButton } from '../ui/run-button.tsx';
import { FleetView } from './fleet-view.tsx';
import { ServerView } from './server-view.tsx';
import { readSettings, simulateCommand } from './settings.ts';
import { SettingsForm } from './settings-form.tsx';
import { startSimulator, useSimulator } from './store.ts';

export default function SimulatorScreen(): ReactNode {
  const { draft, conflict, fleet, failure, stopper } = useSimulator();
  const { settings, errors } = readSettings(draft);
  const valid = !conflict && Object.keys(errors).length === 0;

  return (
    <>
      <header className="screen-header">
        <h1>Simulator</h1>
        <span className="muted truncate">Virtual servers, to test a client or gateway</span>
        <span className="spacer" />
        <RunButton
          label="Start"
          titles={{ run: 'Start the simulator', stop: 'Stop the simulator' }}
          stopper={stopper}
          disabled={!valid}
          onRun={startSimulator}
        />
      </header>
      <div className="screen-body simulator">
        <SettingsForm />
        <div className="simulator-main">
          {failure && <Failure error={failure} />}
          {fleet && <FleetView fleet={fleet} live={Boolean(stopper)} />}
          {!fleet && !failure && (
            <Placeholder
              title={stopper ? 'Starting the fleet…' : 'The simulator is not running'}
              busy={Boolean(stopper)}
            >
              <p>
                Start it, and point your client at its servers. Their tools keep changing, and this screen
                shows how well the client keeps up.
              </p>
            </Placeholder>
          )}
        </div>
        {fleet && stopper && <ServerView fleet={fleet} />}
      </div>
      <CommandBar command={simulateCommand(settings)} />
    </>
  );
}
