import type { ReactNode } from 'react';
import type { Tool } from '../../shared/jobs.ts';
import { Button } from '../ui/button.tsx';
import { Field } from '../ui/field.tsx';
import { Icon } from '../ui/icon.tsx';
import { DraftField, type DraftProps } from './draft-field.tsx';
import { isReadOnly, pickTool, runCheck, stopJob } from './jobs.ts';
import { editDraft } from './store.ts';

const MAX_ARGUMENT_ROWS = 10;

export function CallForm({ runnable, ...props }: DraftProps & { runnable: boolean }): ReactNode {
  const { id, draft, listing, job } = props.server;
  const tool = listing?.tools.find(({ name }) => name === draft.tool);
  const running = job?.name === 'run';
  return (
    <form
      aria-label="Calls"
      onSubmit={(event) => {
        event.preventDefault();
        void runCheck(id);
      }}
    >
      <div className="form-row">
        {listing ? (
          <ToolSelect {...props} tools={listing.tools} />
        ) : (
          <DraftField
            {...props}
            name="tool"
            label="Tool"
            className="tool inline"
            placeholder="List the tools, or type a name"
          />
        )}
        <DraftField
          {...props}
          name="concurrent"
          label="Calls"
          className="short inline"
          title="Made at once"
        />
        <DraftField
          {...props}
          name="hangThreshold"
          label="Threshold"
          className="short inline"
          title="A call that takes longer is slow"
        />
        <DraftField
          {...props}
          name="gracePeriod"
          label="Grace"
          className="short inline"
          title="A slow call that takes this much longer is stuck"
        />
        <Button
          look={running ? 'plain' : 'primary'}
          icon={running ? 'stop' : 'play'}
          type={running ? 'button' : 'submit'}
          title={running ? undefined : 'Ctrl+Enter'}
          data-wide
          disabled={!running && (!runnable || Boolean(job))}
          onClick={running ? () => stopJob(id) : undefined}
        >
          {running ? 'Stop' : 'Run'}
        </Button>
      </div>
      {tool && <ToolNote tool={tool} />}
      <Field label="Arguments" className="inline" error={props.errors.args}>
        {(control) => (
          <textarea
            {...control}
            className="mono"
            rows={Math.min(draft.args.split('\n').length, MAX_ARGUMENT_ROWS)}
            value={draft.args}
            onChange={({ target }) => editDraft(id, { args: target.value })}
          />
        )}
      </Field>
    </form>
  );
}

function ToolSelect({ server, tools }: DraftProps & { tools: Tool[] }): ReactNode {
  const named = (name: string): Tool | undefined => tools.find((tool) => tool.name === name);
  const groups = {
    'Read-only': tools.filter(isReadOnly),
    'May change things': tools.filter((tool) => !isReadOnly(tool)),
  };
  const picked = server.draft.tool;
  return (
    <Field label="Tool" className="tool inline">
      {(control) => (
        <select
          {...control}
          className="mono"
          value={picked}
          onChange={({ target }) => pickTool(server.id, named(target.value))}
        >
          {!named(picked) && <option value={picked}>{picked || 'Pick a tool'}</option>}
          {Object.entries(groups).map(
            ([label, group]) =>
              group.length > 0 && (
                <optgroup key={label} label={label}>
                  {group.map(({ name }) => (
                    <option key={name} value={name}>
                      {name}
                    </option>
                  ))}
                </optgroup>
              ),
          )}
        </select>
      )}
    </Field>
  );
}

function ToolNote({ tool }: { tool: Tool }): ReactNode {
  const description = typeof tool.description === 'string' ? tool.description : '';
  return (
    <p className="tool-note">
      {isReadOnly(tool) ? (
        <span>Read-only</span>
      ) : (
        <span data-tone="warn">
          <Icon name="warning" /> Not marked read-only: each call has its real effect
        </span>
      )}
      <span className="muted truncate" title={description}>
        {description}
      </span>
    </p>
  );
}
