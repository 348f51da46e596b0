import './welcome.css';
import type { ReactNode } from 'react';
import { PRODUCT_NAME } from '../../shared/package.ts';
import { runDemo } from '../check/actions.ts';
import { notify } from '../shell/store.ts';
import { Button } from '../ui/button.tsx';
import { CommandBar } from '../ui/command-bar.tsx';
import { AddressForm } from './address-form.tsx';
import { FoundServers } from './found-servers.tsx';

export function WelcomeScreen(): ReactNode {
  return (
    <>
      <div className="screen-body">
        <div className="welcome">
          <h1>Does your MCP server hang?</h1>
          <p className="lead">
            A check shows in seconds whether it does, why, and on which line. It calls only the tools that say
            they are read-only.
          </p>
          <AddressForm />
          <div className="welcome-part welcome-row">
            <div className="spacer">
              <h2>No server at hand?</h2>
              <p className="muted">Find the deadlock in a bundled server, then see its fixed twin pass.</p>
            </div>
            <Button icon="play" onClick={() => runDemo('faulty').catch(notify)}>
              Run the demo
            </Button>
          </div>
          <FoundServers />
        </div>
      </div>
      <CommandBar command={`${PRODUCT_NAME} demo`} />
    </>
  );
}
