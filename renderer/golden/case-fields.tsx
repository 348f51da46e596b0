import { type ReactNode, useId } from 'react';
import { listOf } from '../../shared/wording.ts';
import { Button } from '../ui/button.tsx';
import type { ArgumentDraft } from './case-draft.ts';

const TEXT_INPUT = { className: 'mono', spellCheck: false, autoComplete: 'off' };

export function Suggestions({ id, names = [] }: { id: string; names?: string[] }): ReactNode {
  return (
    <datalist id={id}>
      {[...new Set(names)].map((name) => (
        <option key={name} value={name} />
      ))}
    </datalist>
  );
}

interface RowsProps<Row> {
  noun: string;
  rows: Row[];
  blank: Row;
  onChange(rows: Row[]): void;
  children(row: Row, number: number, set: (row: Row) => void): ReactNode;
}

/** A list that ends in a blank row. Typing there adds to it. */
function Rows<Row>({ noun, rows, blank, onChange, children }: RowsProps<Row>): ReactNode {
  return [...rows, blank].map((row, index) => (
    // biome-ignore lint/suspicious/noArrayIndexKey: the blank row must keep the focus when it joins the list
    <div key={index} className="golden-row">
      {children(row, index + 1, (changed) =>
        onChange([...rows.slice(0, index), changed, ...rows.slice(index + 1)]),
      )}
      {index < rows.length && (
        <Button
          icon="close"
          look="quiet"
          title={`Remove ${noun} ${index + 1}`}
          onClick={() => onChange(rows.filter((_, other) => other !== index))}
        />
      )}
    </div>
  ));
}

interface ArgumentsFieldProps {
  args: ArgumentDraft[];
  /** What the expected tool takes. */
  declared?: string[];
  withheld: string[];
  error?: string;
  onChange(args: ArgumentDraft[]): void;
}

export function ArgumentsField({
  args,
  declared,
  withheld,
  error,
  onChange,
}: ArgumentsFieldProps): ReactNode {
  const namesId = useId();
  return (
    <fieldset className="field">
      <legend>Arguments that must be given. A value is JSON or plain text</legend>
      <Rows noun="argument" rows={args} blank={{ name: '', value: '' }} onChange={onChange}>
        {({ name, value }, number, set) => (
          <>
            <input
              {...TEXT_INPUT}
              aria-label={`Argument ${number}`}
              placeholder="Name"
              list={namesId}
              value={name}
              onChange={({ target }) => set({ name: target.value, value })}
            />
            <input
              {...TEXT_INPUT}
              aria-label={`Value ${number}`}
              placeholder="Any value"
              value={value}
              onChange={({ target }) => set({ name, value: target.value })}
            />
          </>
        )}
      </Rows>
      <Suggestions id={namesId} names={declared} />
      {error && (
        <p className="field-error" role="alert">
          {error}
        </p>
      )}
      {withheld.length > 0 && (
        <p className="golden-withheld" data-tone="warn" role="status">
          What looks like a credential is never saved, so any value passes for {listOf(withheld)}.
        </p>
      )}
    </fieldset>
  );
}

interface ForbiddenFieldProps {
  names: string[];
  toolsId: string;
  onChange(names: string[]): void;
}

export function ForbiddenField({ names, toolsId, onChange }: ForbiddenFieldProps): ReactNode {
  return (
    <fieldset className="field">
      <legend>Forbidden tools</legend>
      <Rows noun="forbidden tool" rows={names} blank="" onChange={onChange}>
        {(name, number, set) => (
          <input
            {...TEXT_INPUT}
            aria-label={`Forbidden tool ${number}`}
            placeholder="A call to it fails the try"
            list={toolsId}
            value={name}
            onChange={({ target }) => set(target.value.trim())}
          />
        )}
      </Rows>
    </fieldset>
  );
}
