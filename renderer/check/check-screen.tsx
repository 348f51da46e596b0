import './check.css';
import { type ReactNode, useMemo, useRef } from 'react';
import { flushSync } from 'react-dom';
import type { ToolReport } from '../../shared/check.ts';
import { PRODUCT_NAME } from '../../shared/package.ts';
import { equivalentCommand } from '../run/equivalent-command.ts';
import { isProbe } from '../run/run-state.ts';
import { RunView } from '../run/run-view.tsx';
import { targetOf } from '../servers/servers.ts';
import type { Server } from '../servers/store.ts';
import { notify } from '../shell/store.ts';
import { Button } from '../ui/button.tsx';
import { CommandBar } from '../ui/command-bar.tsx';
import { Failure } from '../ui/failure.tsx';
import { FieldNames } from '../ui/field-names.ts';
import { Placeholder } from '../ui/placeholder.tsx';
import { nameTool, runDemo } from './actions.ts';
import { CheckToolbar, offerTools } from './check-toolbar.tsx';
import { FIELDS } from './field-names.ts';
import { runFromForm } from './runs.ts';
import { plainCalls, readSettings, type Settings } from './settings.ts';
import { ProbeForm, SettingsForm } from './settings-form.tsx';
import { updateTab, useCheckTab } from './store.ts';

const ALWAYS_SHOWN = ['probed', 'probeCalls'];

export default function CheckScreen({ server }: { server: Server }): ReactNode {
  const { id, demo, listingError } = server;
  const tab = useCheckTab(id, (all) => all);
  const { settings, run } = tab;
  const { errors, calls } = useMemo(() => readSettings(settings), [settings]);
  const target = targetOf(server);
  const runnable = Boolean(calls && target);
  const form = { server, settings, errors };
  const forms = useRef<HTMLDivElement>(null);
  // An error is never hidden, and the settings stay open while it is being corrected.
  const showsSettings = tab.showsSettings || Object.keys(errors).some((name) => !ALWAYS_SHOWN.includes(name));

  function editTool(tool: ToolReport): void {
    flushSync(() => nameTool(id, tool));
    forms.current?.querySelector<HTMLElement>(`[data-tool="${CSS.escape(tool.name)}"] textarea`)?.focus();
    offerTools(id);
  }

  return (
    <FieldNames value={FIELDS[settings.mode]}>
      <section className="screen-body" aria-label="Check">
        <div className="form-rows" ref={forms}>
          <CheckToolbar server={server} tab={{ ...tab, showsSettings }} runnable={runnable} />
          {settings.mode === 'probe' && <ProbeForm {...form} />}
          {showsSettings && (
            <section
              className="options check-settings"
              aria-label="Settings"
              onFocus={() => updateTab(id, { showsSettings })}
            >
              <SettingsForm {...form} />
            </section>
          )}
        </div>
        {run ? (
          <RunView run={run} onRunAgain={runnable ? () => runFromForm(id) : undefined} onEditTool={editTool}>
            {demo === 'faulty' && run.status === 'failed' && (
              <Button icon="play" onClick={() => runDemo('fixed').catch(notify)}>
                Run the fixed twin
              </Button>
            )}
          </RunView>
        ) : listingError ? (
          <Failure error={listingError} />
        ) : (
          <Invitation mode={settings.mode} />
        )}
      </section>
      <CommandBar
        command={
          demo && run && isProbe(run) && settings.mode === 'probe'
            ? `${PRODUCT_NAME} demo`
            : equivalentCommand({ ...(calls ?? plainCalls(settings)), target: target ?? server.saved })
        }
      />
    </FieldNames>
  );
}

function Invitation({ mode }: Pick<Settings, 'mode'>): ReactNode {
  return mode === 'check' ? (
    <Placeholder title="No check yet">
      <p>
        Run provokes the faults that real servers have shipped: hangs, crashes, leaks and broken replies. Only
        tools that are marked read-only are called, and any that you name under Settings.
      </p>
    </Placeholder>
  ) : (
    <Placeholder title="No probe yet">
      <p>
        Pick a tool, and Run calls it several times at once on a fresh server. A call that hangs shows the
        line where it waits.
      </p>
    </Placeholder>
  );
}
