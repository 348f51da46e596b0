import { type ReactNode, useState } from 'react';
import { MAX_NAME_LENGTH } from '../../shared/window-settings.ts';
import { useCommand } from '../shell/commands.ts';
import { notify, showServer, TAB_TITLES, type Tab } from '../shell/store.ts';
import { Button } from '../ui/button.tsx';
import { Dialog, DialogButtons } from '../ui/dialog.tsx';
import { Field } from '../ui/field.tsx';
import { serverLabel } from './server-label.ts';
import { removeServer, renameServer } from './servers.ts';
import type { Server } from './store.ts';

export function ServerHeader({ server, tab }: { server: Server; tab: Tab }): ReactNode {
  const [renaming, setRenaming] = useState(false);
  const { name } = serverLabel(server);
  const rename = { title: 'Rename this server', run: () => setRenaming(true) };
  const remove = { title: 'Remove this server', run: () => removeServer(server).catch(notify) };
  useCommand({ ...rename, minor: true });
  useCommand({ ...remove, minor: true });
  return (
    <header className="screen-header server-header">
      <div className="server-title">
        <h1 className="truncate" title={name}>
          {name}
        </h1>
        <Button look="quiet" icon="edit" title={rename.title} onClick={rename.run} />
      </div>
      <nav className="tabs" aria-label="Tabs of this server">
        {Object.entries(TAB_TITLES).map(([id, title]) => (
          <button
            key={id}
            type="button"
            className="tab"
            aria-current={id === tab}
            onClick={() => showServer(server.id, id as Tab)}
          >
            {title}
          </button>
        ))}
      </nav>
      <span className="spacer" />
      <Button look="quiet" icon="trash" title={remove.title} onClick={remove.run} />
      {renaming && <RenameDialog server={server} onClose={() => setRenaming(false)} />}
    </header>
  );
}

function RenameDialog({ server, onClose }: { server: Server; onClose(): void }): ReactNode {
  const [name, setName] = useState(server.name ?? '');
  return (
    <Dialog
      title="Rename this server"
      onClose={onClose}
      onSubmit={() => {
        renameServer(server.id, name);
        onClose();
      }}
      actions={<DialogButtons action="Rename" onCancel={onClose} />}
    >
      <Field label="Name">
        {(control) => (
          <input
            {...control}
            maxLength={MAX_NAME_LENGTH}
            placeholder={serverLabel({ ...server, name: undefined }).name}
            value={name}
            onFocus={({ target }) => target.select()}
            onChange={({ target }) => setName(target.value)}
          />
        )}
      </Field>
    </Dialog>
  );
}
