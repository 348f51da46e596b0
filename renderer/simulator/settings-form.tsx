import type { ReactNode } from 'react';
import { notify } from '../shell/store.ts';
import { Button } from '../ui/button.tsx';
import { Field } from '../ui/field.tsx';
import { choosePath } from '../ui/files.ts';
import { defaultOf, labelOf, readSettings, type SettingName } from './settings.ts';
import { editSetting, useSimulator } from './store.ts';

const FLEET = ['servers', 'port', 'minTools', 'maxTools', 'seed', 'staleAfterMs'] as const;
const CHANGES = ['minMutationIntervalMs', 'maxMutationIntervalMs'] as const;
const FAULTS = [
  'latencyMs',
  'jitterMs',
  'latencyRate',
  'faultyServers',
  'errorRate',
  'hangRate',
  'malformedRate',
  'disconnectRate',
  'expireRate',
  'dropRate',
  'throttleRate',
  'retryAfterMs',
] as const;

export function SettingsForm(): ReactNode {
  const draft = useSimulator((state) => state.draft);
  const conflict = useSimulator((state) => state.conflict);
  const running = useSimulator(({ stopper }) => Boolean(stopper));
  const { errors } = readSettings(draft);
  const placeholders = {
    seed: 'random',
    contract: 'none: random tools',
    ...(draft.contract?.trim() && { servers: '1' }),
  };

  const field = (name: SettingName): ReactNode => (
    <Field
      key={name}
      label={labelOf(name)}
      error={errors[name] ?? (conflict?.setting === name ? conflict.message : undefined)}
    >
      {(control) => (
        <input
          {...control}
          value={draft[name] ?? ''}
          placeholder={Reflect.get(placeholders, name) ?? defaultOf(name)}
          readOnly={running}
          onChange={({ target }) => editSetting(name, target.value)}
        />
      )}
    </Field>
  );
  const chooseContract = async (): Promise<void> => {
    const path = await choosePath({ purpose: 'open', title: 'Serve a contract', extensions: ['json'] });
    if (path) await editSetting('contract', path);
  };

  return (
    <section className="simulator-settings" aria-label="Settings">
      <fieldset>
        <legend className="section-title">Fleet</legend>
        {FLEET.map(field)}
        <div className="simulator-contract">
          {field('contract')}
          <Button
            icon="folder"
            title="Choose a contract"
            disabled={running}
            onClick={() => chooseContract().catch(notify)}
          />
        </div>
      </fieldset>
      <fieldset>
        <legend className="section-title">Between a server's changes</legend>
        {CHANGES.map(field)}
      </fieldset>
      <fieldset>
        <legend className="section-title">Faults</legend>
        {conflict && !conflict.setting && (
          <p className="field-error" role="alert">
            {conflict.message} {conflict.hint}
          </p>
        )}
        {FAULTS.map(field)}
      </fieldset>
    </section>
  );
}
