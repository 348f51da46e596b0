import { type ReactNode, useState } from 'react';
import { PROTOCOL_CHOICES } from '../../shared/protocol.ts';
import { hostInfo } from '../shell/store.ts';
import { Button } from '../ui/button.tsx';
import { Field } from '../ui/field.tsx';
import { type Draft, isUrl } from './draft.ts';
import { DraftField, type DraftProps } from './draft-field.tsx';
import { PairsField } from './pairs-field.tsx';
import { readDraft } from './read-draft.ts';
import { editDraft, type Server } from './store.ts';

const OPTIONS = ['url', 'cwd', 'env', 'headers', 'startupTimeout'] as const;

export function TargetForm({ server }: { server: Server }): ReactNode {
  const { errors } = readDraft(server.draft, hostInfo());
  const [expanded, setExpanded] = useState(false);
  // An error is never hidden, and the options stay open while it is being corrected.
  if (!expanded && OPTIONS.some((name) => errors[name])) setExpanded(true);

  return (
    <section className="form-rows target-form" aria-label="Server">
      <div className="form-row">
        <DraftField server={server} errors={errors} name="address" label="Server" className="grow inline" />
        <Button icon="chevron" look="quiet" aria-expanded={expanded} onClick={() => setExpanded(!expanded)}>
          Options
        </Button>
      </div>
      {expanded && <TargetOptions server={server} errors={errors} />}
    </section>
  );
}

function TargetOptions(props: DraftProps): ReactNode {
  const { id, draft } = props.server;
  const remote = isUrl(draft.address);
  return (
    <div className="target-options">
      <div className="form-row">
        {!remote && (
          <>
            <DraftField {...props} name="cwd" label="Folder" className="grow" placeholder={hostInfo().cwd} />
            <DraftField {...props} name="url" label="URL, if it serves HTTP" className="grow" />
          </>
        )}
        <Field label="Protocol">
          {(control) => (
            <select
              {...control}
              value={draft.protocol}
              onChange={({ target }) => editDraft(id, { protocol: target.value as Draft['protocol'] })}
            >
              {PROTOCOL_CHOICES.map((choice) => (
                <option key={choice}>{choice}</option>
              ))}
            </select>
          )}
        </Field>
        <DraftField {...props} name="startupTimeout" label="Start-up timeout" className="short" />
      </div>
      {!remote && <PairsField {...props} name="env" legend="Environment" noun="Variable" />}
      {(remote || draft.url.trim()) && (
        <PairsField {...props} name="headers" legend="Headers" noun="Header" />
      )}
      <p className="muted">
        A typed value is kept only until this window closes. Write <code>$&#123;NAME&#125;</code> or{' '}
        <code>Bearer $&#123;NAME&#125;</code> to read it from the environment each time.
      </p>
    </div>
  );
}
