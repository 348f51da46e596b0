import { type ReactNode, useState } from 'react';
import type { SnapshotList } from '../../shared/api/contract.ts';
import { useCommand } from '../shell/commands.ts';
import { Button } from '../ui/button.tsx';
import { Field } from '../ui/field.tsx';
import { RunButton } from '../ui/run-button.tsx';
import { listModels, saveSettings, startRun } from './run.ts';
import { readSettings, SETTINGS, type SettingName } from './settings-draft.ts';
import { type GoldenState, updateGolden } from './store.ts';

const OPTIONS = ['temperature', 'numCtx', 'concurrent', 'timeoutMs', 'maxDropPp'] as const;

interface ModelFormProps {
  serverId: string;
  state: GoldenState;
  list?: SnapshotList;
}

export function ModelForm({ serverId, state, list }: ModelFormProps): ReactNode {
  const { settings, models = [], listingModels, cases } = state;
  const { errors } = readSettings(settings);
  const [expanded, setExpanded] = useState(false);
  const showsOptions = expanded || [...OPTIONS, 'apiKeyEnv' as const].some((name) => errors[name]);
  useCommand({
    title: 'List the installed models',
    disabled: listingModels,
    run: () => listModels(serverId),
  });

  const edit = (name: SettingName, text: string): void =>
    updateGolden(serverId, {
      settings: { ...settings, [name]: text },
      ...(name === 'url' && { models: undefined }),
    });
  const field = (name: SettingName, className: string): ReactNode => (
    <Field key={name} label={SETTINGS[name].label} className={className} error={errors[name]}>
      {(control) =>
        name === 'model' && models.length > 0 ? (
          <select {...control} value={settings.model} onChange={({ target }) => edit(name, target.value)}>
            {[...new Set([...models, settings.model])].map((model) => (
              <option key={model}>{model}</option>
            ))}
          </select>
        ) : (
          <input
            {...control}
            className="mono"
            placeholder={name === 'url' ? state.defaultUrl : SETTINGS[name].placeholder}
            value={settings[name] ?? ''}
            onChange={({ target }) => edit(name, target.value)}
          />
        )
      }
    </Field>
  );

  return (
    <form
      className="form-rows golden-form"
      aria-label="Model settings"
      onBlur={() => saveSettings(serverId)}
      onSubmit={(event) => event.preventDefault()}
    >
      <div className="form-row">
        {field('url', 'grow inline')}
        <Button
          icon={listingModels ? 'spinner' : 'refresh'}
          onClick={() => listingModels || listModels(serverId)}
        >
          List models
        </Button>
        <Button
          icon="chevron"
          look="quiet"
          aria-expanded={showsOptions}
          onClick={() => setExpanded(!showsOptions)}
        >
          Settings
        </Button>
        <RunButton
          titles={{ run: 'Run the golden cases', stop: 'Stop the golden run' }}
          stopper={state.attempt?.stopper}
          disabled={cases.length === 0}
          onRun={() => startRun(serverId)}
        />
      </div>
      <div className="form-row">
        {field('model', 'grow inline')}
        <Field label="Tools" className="inline golden-source">
          {(control) => (
            <select
              {...control}
              value={state.snapshotId ?? ''}
              onChange={({ target }) => updateGolden(serverId, { snapshotId: target.value || undefined })}
            >
              <option value="">The server's, as it is now</option>
              {list?.snapshots.map(({ id, name }) => (
                <option key={id} value={id}>
                  {id === list.baselineId ? `${name} (baseline)` : name}
                </option>
              ))}
            </select>
          )}
        </Field>
        {field('repeat', 'short inline')}
      </div>
      {showsOptions && (
        <div className="form-row options">
          {field('apiKeyEnv', 'grow')}
          {OPTIONS.map((name) => field(name, 'short'))}
        </div>
      )}
    </form>
  );
}
