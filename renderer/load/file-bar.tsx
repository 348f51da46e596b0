import { type ReactNode, useEffect } from 'react';
import { call } from '../api/client.ts';
import type { Server } from '../servers/store.ts';
import { useCommand } from '../shell/commands.ts';
import { notify } from '../shell/store.ts';
import { Button } from '../ui/button.tsx';
import { Icon } from '../ui/icon.tsx';
import { compareWithDisk, openConfig, saveConfig, showFile, startConfig } from './config-file.ts';
import { firstCall, starterConfig } from './starter.ts';
import { isEdited, useLoadTab } from './store.ts';

export function FileBar({ server }: { server: Server }): ReactNode {
  const { id } = server;
  const path = useLoadTab(id, ({ file }) => file?.path);
  const onDisk = useLoadTab(id, (tab) => tab.onDisk);
  const edited = useLoadTab(id, isEdited);

  useEffect(() => {
    if (!path) return;
    const watching = new AbortController();
    call('load.watch', { path }, { signal: watching.signal, onEvent: () => compareWithDisk(id) }).catch(
      notify,
    );
    return () => watching.abort();
  }, [id, path]);

  const start = (): unknown => startConfig(id, starterConfig(firstCall(server)));
  const open = (): unknown => openConfig(id).catch(notify);
  const save = (): unknown => saveConfig(server).catch(notify);
  useCommand({ title: 'New load config', run: start });
  useCommand({ title: 'Open a load config', shortcut: 'Mod+O', run: open });
  useCommand({ title: 'Save the load config', shortcut: 'Mod+S', run: save });
  useCommand({
    title: 'Save the load config as',
    shortcut: 'Mod+Shift+S',
    run: () => saveConfig(server, { askWhere: true }).catch(notify),
  });

  return (
    <>
      <div className="toolbar load-bar">
        <h2 className="truncate" title={path}>
          {path?.split(/[\\/]/).at(-1) ?? 'New config'}
        </h2>
        {edited && <span className="muted">edited</span>}
        <span className="spacer" />
        <Button look="quiet" onClick={start}>
          New
        </Button>
        <Button look="quiet" onClick={open}>
          Open
        </Button>
        <Button look="quiet" onClick={save}>
          Save
        </Button>
      </div>
      {onDisk && (
        <div className="toolbar load-notice" role="alert">
          <span data-tone="warn">
            <Icon name="warning" />
          </span>
          <p>{'text' in onDisk ? 'The file has changed on disk.' : onDisk.message}</p>
          {'text' in onDisk && <Button onClick={() => showFile(id, onDisk)}>Discard my edits</Button>}
        </div>
      )}
    </>
  );
}
