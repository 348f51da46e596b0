import { type ReactNode, useEffect } from 'react';
import { countOf } from '../../shared/wording.ts';
import { listTools } from '../servers/servers.ts';
import { findServer, type Server } from '../servers/store.ts';
import { useCommand } from '../shell/commands.ts';
import { Button } from '../ui/button.tsx';
import { RunButton } from '../ui/run-button.tsx';
import { runFromForm } from './runs.ts';
import type { Settings } from './settings.ts';
import { type CheckTab, editSettings, tabOf, updateTab, type Watch } from './store.ts';
import { startWatch, stopWatch, watchedOf } from './watch.ts';

const MODES: Record<Settings['mode'], { label: string; title: string }> = {
  check: { label: 'Full check', title: 'Every quick experiment, on each tool that is safe to call' },
  probe: { label: 'Deadlock probe', title: 'Calls at once to one tool' },
};

/** A form that names tools offers the server's own, which starts it once. */
export function offerTools(id: string): void {
  if (!findServer(id)?.listing && !tabOf(id).runner) void listTools(id);
}

interface CheckToolbarProps {
  server: Server;
  tab: CheckTab;
  runnable: boolean;
}

export function CheckToolbar({ server, tab, runnable }: CheckToolbarProps): ReactNode {
  const { id } = server;
  const { settings, showsSettings = false, runner } = tab;
  const { mode, tools, write, only } = settings;
  const named = mode === 'check' ? [...tools, write].filter(({ name }) => name).length + only.length : 0;

  return (
    <div className="check-toolbar">
      <fieldset className="check-modes" aria-label="What to run">
        {Object.entries(MODES).map(([name, { label, title }]) => (
          <button
            key={name}
            type="button"
            title={title}
            aria-pressed={name === mode}
            onClick={() => {
              editSettings(id, { mode: name as Settings['mode'] });
              if (name === 'probe') offerTools(id);
            }}
          >
            {label}
          </button>
        ))}
      </fieldset>
      <WatchSwitch server={server} tab={tab} />
      <Button
        icon="chevron"
        look="quiet"
        aria-expanded={showsSettings}
        onClick={() => {
          updateTab(id, { showsSettings: !showsSettings });
          if (!showsSettings && mode === 'check') offerTools(id);
        }}
      >
        Settings{named > 0 && ` (${named})`}
      </Button>
      <RunButton
        titles={{
          run: mode === 'check' ? 'Check the server' : 'Run the deadlock probe',
          stop: 'Stop the check',
        }}
        stopper={runner}
        disabled={!runnable}
        onRun={() => runFromForm(id)}
      />
    </div>
  );
}

function WatchSwitch({ server, tab: { watch, runner } }: Omit<CheckToolbarProps, 'runnable'>): ReactNode {
  const { id } = server;
  const isOn = Boolean(watch);
  const disabled = !isOn && !watchedOf(server);
  const toggle = (): void => (isOn ? stopWatch(id) : startWatch(id));
  useCommand({
    title: isOn ? 'Stop watching the files' : 'Check again when files change',
    disabled,
    run: toggle,
  });
  // Each run takes the watch along to the command and folder that it used.
  useEffect(() => {
    if (isOn && runner) startWatch(id);
  }, [id, isOn, runner]);

  return (
    <>
      <label
        className="check-watch"
        title={
          disabled
            ? 'It needs the command that starts the server'
            : "Run again when the server's files change"
        }
      >
        <input
          type="checkbox"
          role="switch"
          aria-checked={isOn}
          checked={isOn}
          disabled={disabled}
          onChange={toggle}
        />
        Watch
      </label>
      <span className="check-watched muted truncate" title={watch?.scope?.folder}>
        {watch && describeWatch(watch)}
      </span>
    </>
  );
}

function describeWatch({ scope, changed }: Watch): string {
  if (!scope) return 'Reading the folder…';
  return changed ? `${changed} changed` : `${countOf(scope.files, 'file')} in ${scope.folder}`;
}
