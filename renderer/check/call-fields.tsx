import type { ReactNode } from 'react';
import type { ListedTool } from '../../shared/jobs.ts';
import type { Server } from '../servers/store.ts';
import { markUnsaved } from '../shell/unsaved.ts';
import { Field } from '../ui/field.tsx';
import { Icon } from '../ui/icon.tsx';
import { TYPED_ARGUMENTS } from './runs.ts';
import type { CallDraft, SettingErrors, Settings } from './settings.ts';
import { editSettings } from './store.ts';

const MOST_ARGUMENT_ROWS = 8;

export interface FormProps {
  server: Server;
  settings: Settings;
  errors: SettingErrors;
}

function isReadOnly(tool: ListedTool): boolean {
  return tool.annotations?.readOnlyHint === true;
}

interface CallFieldsProps {
  server: Server;
  label: string;
  call: CallDraft;
  error: string | undefined;
  placeholder: string;
  onChange(call: CallDraft): void;
  /** The arguments that a tool starts with when it is picked. */
  argumentsFor?(tool: ListedTool): string;
  /** Further controls of the row. */
  children?: ReactNode;
}

/** A tool and its arguments. The tool is picked from the server's list where there is one, and typed until then. */
export function CallFields(props: CallFieldsProps): ReactNode {
  const { server, label, call, error, placeholder, onChange, argumentsFor, children } = props;
  const tools = server.listing?.tools;
  const toolNamed = (name: string): ListedTool | undefined => tools?.find((tool) => tool.name === name);
  const picked = toolNamed(call.name);
  function pick(name: string): void {
    const tool = toolNamed(name);
    onChange({ name, args: (tool && argumentsFor?.(tool)) ?? '' });
  }

  return (
    <div className="check-call" data-tool={call.name}>
      <Field label={label} className="inline">
        {(control) =>
          tools ? (
            <select
              {...control}
              className="mono"
              value={call.name}
              onChange={({ target }) => pick(target.value)}
            >
              <option value="">Pick a tool</option>
              {call.name && !picked && <option value={call.name}>{call.name}</option>}
              <ToolGroup label="Read-only" tools={tools.filter(isReadOnly)} />
              <ToolGroup label="May change things" tools={tools.filter((tool) => !isReadOnly(tool))} />
            </select>
          ) : (
            <input
              {...control}
              className="mono"
              placeholder="A tool's name"
              value={call.name}
              onChange={({ target }) => onChange({ ...call, name: target.value })}
            />
          )
        }
      </Field>
      <Field label={`${label} arguments`} className="check-arguments" error={error}>
        {(control) => (
          <textarea
            {...control}
            className="mono"
            placeholder={placeholder}
            rows={Math.min(call.args.split('\n').length, MOST_ARGUMENT_ROWS)}
            value={call.args}
            onChange={({ target }) => {
              markUnsaved(server.id, TYPED_ARGUMENTS, true);
              onChange({ ...call, args: target.value });
            }}
          />
        )}
      </Field>
      {children}
      {picked && !isReadOnly(picked) && (
        <p className="check-note" data-tone="warn">
          <Icon name="warning" /> Not marked read-only: each of its many calls has its real effect.
        </p>
      )}
    </div>
  );
}

function ToolGroup({ label, tools }: { label: string; tools: ListedTool[] }): ReactNode {
  if (tools.length === 0) return null;
  return (
    <optgroup label={label}>
      {[...new Set(tools.map(({ name }) => name))].map((name) => (
        <option key={name} value={name}>
          {name}
        </option>
      ))}
    </optgroup>
  );
}

interface ShortFieldProps extends FormProps {
  name: 'mostAtOnce' | 'probeCalls' | 'threshold' | 'grace';
  label: string;
  title: string;
}

export function ShortField({ server, settings, errors, name, label, title }: ShortFieldProps): ReactNode {
  return (
    <Field label={label} error={errors[name]} className="short inline">
      {(control) => (
        <input
          {...control}
          className="mono"
          title={title}
          value={settings[name]}
          onChange={({ target }) => editSettings(server.id, { [name]: target.value })}
        />
      )}
    </Field>
  );
}
