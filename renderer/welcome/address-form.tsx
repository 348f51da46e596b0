import { type ReactNode, useState } from 'react';
import { create } from 'zustand';
import { startCheck } from '../check/actions.ts';
import { BLANK_TARGET, toDraft } from '../servers/draft.ts';
import { readDraft } from '../servers/read-draft.ts';
import { serverFor } from '../servers/servers.ts';
import { editDraft } from '../servers/store.ts';
import { hostInfo, notify, showServer } from '../shell/store.ts';
import { Button } from '../ui/button.tsx';
import { Field } from '../ui/field.tsx';
import { choosePath } from '../ui/files.ts';

const useTyped = create<{ address: string; cwd: string; error?: string }>(() => ({ address: '', cwd: '' }));

async function chooseFolder(suggested: string): Promise<void> {
  const cwd = await choosePath({ purpose: 'folder', title: 'Choose where the command runs', suggested });
  if (cwd) useTyped.setState({ cwd });
}

async function add(open: (serverId: string) => unknown): Promise<void> {
  const { address, cwd } = useTyped.getState();
  const { target, errors } = readDraft({ ...toDraft(BLANK_TARGET), address, cwd }, hostInfo());
  if (!target) return useTyped.setState({ error: errors.address });
  const id = await serverFor(target);
  // The server may be in the rail already, with other values for its variables.
  const { env } = toDraft(target);
  if (env.length > 0) editDraft(id, { env });
  useTyped.setState({ address: '' });
  await open(id);
}

export function AddressForm(): ReactNode {
  const { address, cwd, error } = useTyped();
  const [adding, setAdding] = useState(false);
  const folder = cwd || hostInfo().cwd;

  function submit(open: (serverId: string) => unknown): void {
    setAdding(true);
    add(open)
      .catch(notify)
      .finally(() => setAdding(false));
  }

  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        submit(startCheck);
      }}
    >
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
              onChange={({ target }) => useTyped.setState({ address: target.value, error: undefined })}
            />
            <Button
              disabled={adding}
              title="Add it and start nothing"
              onClick={() => submit((id) => showServer(id))}
            >
              Add
            </Button>
            <Button type="submit" look="primary" icon="play" disabled={adding}>
              Check
            </Button>
          </div>
        )}
      </Field>
      <p className="muted welcome-note">
        A command runs in{' '}
        <button
          type="button"
          className="mono welcome-folder"
          title="Choose another folder"
          onClick={() => chooseFolder(folder).catch(notify)}
        >
          {folder}
        </button>
      </p>
    </form>
  );
}
