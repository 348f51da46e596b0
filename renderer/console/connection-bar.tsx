import { type ReactNode, useState } from 'react';
import { targetOf } from '../servers/servers.ts';
import type { Server } from '../servers/store.ts';
import { useCommand } from '../shell/commands.ts';
import { Button } from '../ui/button.tsx';
import { Dialog, DialogButtons } from '../ui/dialog.tsx';
import { Field } from '../ui/field.tsx';
import { Icon } from '../ui/icon.tsx';
import { act, connect, disconnect, sameTarget } from './connection.ts';
import { updateConsole, useConsole } from './store.ts';

const LOOKS = {
  idle: { icon: 'idle', tone: 'neutral', text: 'Not connected' },
  connecting: { icon: 'spinner', tone: 'active', text: 'Connecting' },
  connected: { icon: 'passed', tone: 'good', text: 'Connected' },
  ended: { icon: 'stopped', tone: 'neutral', text: 'Disconnected' },
  failed: { icon: 'alert', tone: 'bad', text: 'Not connected' },
} as const;

export function ConnectionBar({ server }: { server: Server }): ReactNode {
  const { id } = server;
  const status = useConsole(id, 'status');
  const error = useConsole(id, 'error');
  const described = useConsole(id, 'server');
  const roots = useConsole(id, 'roots');
  const target = useConsole(id, 'target');
  const [editingRoots, setEditingRoots] = useState(false);
  const live = status === 'connecting' || status === 'connected';
  const { icon, tone, text } = LOOKS[live || status === 'idle' ? status : error ? 'failed' : 'ended'];
  const outdated = live && !sameTarget(target, targetOf(server) ?? target);
  const name = [described?.name, described?.version].filter(Boolean).join(' ');
  const facts = described ? [name, `MCP ${described.protocol_version}`, described.transport] : [];

  useCommand({
    title: live ? 'Reconnect the console' : 'Connect the console',
    shortcut: live ? undefined : 'Mod+Enter',
    run: () => connect(id),
  });
  useCommand({ title: 'Disconnect the console', disabled: !live, run: () => disconnect(id) });
  useCommand({ title: 'Set roots', run: () => setEditingRoots(true) });
  return (
    <div className="toolbar console-bar">
      <p className="console-status" role="status">
        <span data-tone={tone}>
          <Icon name={icon} />
        </span>
        {text}
      </p>
      <span className="muted truncate spacer">
        {outdated
          ? 'The settings above have changed. Reconnect to use them.'
          : (error?.message ?? facts.filter(Boolean).join(' · '))}
      </span>
      <Button look="quiet" onClick={() => setEditingRoots(true)}>
        Roots {roots.length > 0 && roots.length}
      </Button>
      {live && (
        <Button icon="stop" onClick={() => disconnect(id)}>
          Disconnect
        </Button>
      )}
      <Button
        data-wide
        icon={live ? 'refresh' : 'play'}
        look={live ? 'plain' : 'primary'}
        onClick={() => connect(id)}
      >
        {live ? 'Reconnect' : 'Connect'}
      </Button>
      {editingRoots && <RootsDialog serverId={id} roots={roots} onClose={() => setEditingRoots(false)} />}
    </div>
  );
}

function RootsDialog(props: { serverId: string; roots: string[]; onClose(): void }): ReactNode {
  const { serverId, onClose } = props;
  const [text, setText] = useState(props.roots.join('\n'));
  function save(): void {
    const roots = text.split('\n').flatMap((line) => line.trim() || []);
    updateConsole(serverId, { roots });
    void act(serverId, { type: 'set-roots', roots });
    onClose();
  }
  return (
    <Dialog
      title="Roots"
      onClose={onClose}
      onSubmit={save}
      actions={<DialogButtons action="Set roots" onCancel={onClose} />}
    >
      <p className="muted">The folders that the server is told it may work in.</p>
      <Field label="Folders or URIs, one a line">
        {(control) => (
          <textarea
            {...control}
            className="mono"
            rows={5}
            value={text}
            onChange={({ target }) => setText(target.value)}
          />
        )}
      </Field>
    </Dialog>
  );
}
