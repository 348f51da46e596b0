import type { ReactNode } from 'react';
import { listOf } from '../../shared/wording.ts';
import { Button } from '../ui/button.tsx';
import { formatJson } from '../ui/format.ts';
import { CallFields, type FormProps, ShortField } from './call-fields.tsx';
import type { CallDraft } from './settings.ts';
import { editSettings } from './store.ts';

const BUILT = 'Arguments as JSON. Empty builds them from its schema';

/** The one tool of a deadlock probe. */
export function ProbeForm(props: FormProps): ReactNode {
  const { server, settings, errors } = props;
  return (
    <CallFields
      server={server}
      label="Tool"
      call={settings.probed}
      error={errors.probed}
      placeholder="Arguments as JSON"
      argumentsFor={(tool) => formatJson(tool.example)}
      onChange={(probed) => editSettings(server.id, { probed })}
    >
      <ShortField {...props} name="probeCalls" label="Calls" title="How many are made at once" />
    </CallFields>
  );
}

/** What a check needs only now and then. */
export function SettingsForm(props: FormProps): ReactNode {
  const isCheck = props.settings.mode === 'check';
  return (
    <>
      {isCheck && <CheckedTools {...props} />}
      <div className="form-row check-limits">
        <ShortField {...props} name="threshold" label="Threshold" title="A call that takes longer is slow" />
        <ShortField
          {...props}
          name="grace"
          label="Grace"
          title="A slow call that takes this much longer is stuck"
        />
        {isCheck && (
          <ShortField {...props} name="mostAtOnce" label="Calls" title="The most that are made at once" />
        )}
        <p className="muted">A call is slow after the threshold, and stuck once the grace has passed too.</p>
      </div>
    </>
  );
}

function CheckedTools({ server, settings, errors }: FormProps): ReactNode {
  const { tools, only, silence } = settings;
  // The blank row at the end is for the next one.
  const rows = [...tools, { name: '', args: '' }].map((call, index) => ({ call, index }));
  const replace = (index: number, ...replacement: CallDraft[]): void =>
    editSettings(server.id, { tools: tools.toSpliced(index, 1, ...replacement) });
  const inherited = [
    only.length > 0 && `runs only ${listOf(only)}`,
    silence.length > 0 && `silences ${listOf(silence.map(({ kind }) => kind))}`,
  ].filter(Boolean);
  return (
    <>
      {inherited.length > 0 && (
        <p className="check-note">
          Like the run that it repeats, it {inherited.join(', and ')}.{' '}
          <Button onClick={() => editSettings(server.id, { only: [], silence: [] })}>Check everything</Button>
        </p>
      )}
      <h3 className="section-title">
        Also call{' '}
        <span className="muted">Tools that are marked read-only are called without being named.</span>
      </h3>
      {rows.map(({ call, index }) => (
        <CallFields
          key={index}
          server={server}
          label={`Tool ${index + 1}`}
          call={call}
          error={errors[`tools.${index}`]}
          placeholder={BUILT}
          onChange={(changed) => replace(index, changed)}
        >
          {index < tools.length && (
            <Button
              icon="close"
              look="quiet"
              title={`Remove tool ${index + 1}`}
              onClick={() => replace(index)}
            />
          )}
        </CallFields>
      ))}
      <h3 className="section-title">
        Lost updates
        <span className="muted">
          Writes at once and reads back. It really writes, so give it scratch data.
        </span>
      </h3>
      {(['write', 'read'] as const).map((role) => (
        <CallFields
          key={role}
          server={server}
          label={role === 'write' ? 'Write' : 'Read'}
          call={settings[role]}
          error={errors[role]}
          placeholder={role === 'write' ? 'Such as {"text": "note {{seq}}"}' : BUILT}
          onChange={(call) => editSettings(server.id, { [role]: call })}
        />
      ))}
    </>
  );
}
