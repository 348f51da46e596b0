import { type ReactNode, useId } from 'react';
import type { ToolOutline } from '../../shared/api/contract.ts';
import { listTools } from '../servers/servers.ts';
import type { Server } from '../servers/store.ts';
import { Button } from '../ui/button.tsx';
import { Field } from '../ui/field.tsx';
import type { CaseDraft, CaseErrors } from './case-draft.ts';
import { ArgumentsField, ForbiddenField, Suggestions } from './case-fields.tsx';
import { editCase } from './cases.ts';
import type { GoldenState } from './store.ts';

interface CaseFormProps {
  server: Server;
  state: GoldenState;
  draft: CaseDraft;
  errors: CaseErrors;
  tools?: ToolOutline[];
}

export function CaseForm({ server, state, draft, errors, tools }: CaseFormProps): ReactNode {
  const { expectTool } = draft;
  const toolsId = useId();
  const edit = (change: Partial<CaseDraft>): void => editCase(server.id, draft.key, change);
  const withheld = state.withheld.filter(({ id }) => id === draft.id).map(({ name }) => name);

  return (
    <div className="golden-pane">
      <Field label="Prompt" error={errors.prompt}>
        {(control) => (
          <textarea
            {...control}
            // biome-ignore lint/a11y/noAutofocus: the user has just asked for this case
            autoFocus={draft.key === state.newKey}
            placeholder="What a user would say"
            value={draft.prompt}
            onChange={({ target }) => edit({ prompt: target.value })}
          />
        )}
      </Field>
      <div className="golden-expected">
        <Field
          label="Expected tool"
          error={errors.expectTool ?? (tools ? undefined : server.listingError?.message)}
        >
          {(control) => (
            <input
              {...control}
              className="mono"
              list={toolsId}
              disabled={expectTool === null}
              value={expectTool ?? ''}
              onChange={({ target }) => edit({ expectTool: target.value.trim() })}
            />
          )}
        </Field>
        {!tools && (
          <Button icon={server.lister && 'spinner'} onClick={() => listTools(server.id)}>
            List tools
          </Button>
        )}
        <label>
          <input
            type="checkbox"
            checked={expectTool === null}
            onChange={({ target }) => edit({ expectTool: target.checked ? null : '' })}
          />
          No tool
        </label>
      </div>
      <Suggestions id={toolsId} names={tools?.map(({ name }) => name)} />
      {expectTool !== null && (
        <ArgumentsField
          args={draft.args}
          declared={tools?.find(({ name }) => name === expectTool)?.args}
          withheld={withheld}
          error={errors.args}
          onChange={(args) => edit({ args })}
        />
      )}
      <ForbiddenField
        names={draft.forbiddenTools}
        toolsId={toolsId}
        onChange={(forbiddenTools) => edit({ forbiddenTools })}
      />
      <div className="golden-naming">
        <Field label="Id" error={errors.id}>
          {(control) => (
            <input
              {...control}
              className="mono"
              value={draft.id}
              onChange={({ target }) => edit({ id: target.value })}
            />
          )}
        </Field>
        <Field label="Note">
          {(control) => (
            <input
              {...control}
              placeholder="For people. It is not sent"
              value={draft.description}
              onChange={({ target }) => edit({ description: target.value })}
            />
          )}
        </Field>
      </div>
    </div>
  );
}
