import './welcome.css';
import { type ReactNode, type SubmitEvent, useState } from 'react';
import { messageOf } from '../../shared/errors.ts';
import { PRODUCT_NAME } from '../../shared/package.ts';
import { runDemo } from '../check/actions.ts';
import { addServer } from '../servers/servers.ts';
import { hostInfo } from '../shell/store.ts';
import { Button } from '../ui/button.tsx';
import { CommandBar } from '../ui/command-bar.tsx';
import { Field } from '../ui/field.tsx';

export function WelcomeScreen(): ReactNode {
  const [address, setAddress] = useState('');
  const [error, setError] = useState<string>();
  const [adding, setAdding] = useState(false);

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    setAdding(true);
    addServer(address).catch((failure: unknown) => {
      setError(messageOf(failure));
      setAdding(false);
    });
  }

  return (
    <>
      <div className="screen-body">
        <div className="welcome">
          <h1>Does your MCP server hang?</h1>
          <p className="lead">
            MCP Workbench makes overlapping calls to a tool that you pick, and shows the line where any of
            them gets stuck.
          </p>
          <form onSubmit={submit}>
            <Field label="Command or URL" error={error}>
              {(control) => (
                <div className="input-row">
                  <input
                    {...control}
                    className="mono"
                    // biome-ignore lint/a11y/noAutofocus: this field is what the screen is for
                    autoFocus
                    placeholder="uv run server.py   or   http://localhost:3000/mcp"
                    value={address}
                    onChange={({ target }) => {
                      setAddress(target.value);
                      setError(undefined);
                    }}
                  />
                  <Button type="submit" look="primary" disabled={adding}>
                    Add
                  </Button>
                </div>
              )}
            </Field>
            <p className="muted welcome-folder">
              A command runs in <code>{hostInfo().cwd}</code>
            </p>
          </form>
          <div className="welcome-demo">
            <div>
              <h2>No server at hand?</h2>
              <p className="muted">Find the deadlock in a bundled server, then see its fixed twin pass.</p>
            </div>
            <Button icon="play" onClick={() => runDemo('faulty')}>
              Run the demo
            </Button>
          </div>
        </div>
      </div>
      <CommandBar command={`${PRODUCT_NAME} demo`} />
    </>
  );
}
