import type { ReactNode } from 'react';
import { parseEntryReference } from '../../shared/entry-reference.ts';
import { REDACTED } from '../../shared/redacted.ts';
import { parseReference } from '../../shared/secret-values.ts';
import { Button } from '../ui/button.tsx';
import type { Pair } from './draft.ts';
import type { DraftProps } from './draft-field.tsx';
import { editDraft } from './store.ts';

interface PairsFieldProps extends DraftProps {
  name: 'env' | 'headers';
  legend: string;
  noun: string;
}

/** Rows of a name and a value, with a blank row at the end for the next one. */
export function PairsField({ server, errors, name, legend, noun }: PairsFieldProps): ReactNode {
  const pairs = server.draft[name];
  const rows = [...pairs, { name: '', value: '' }].map((pair, index) => ({ pair, index }));
  const replace = (index: number, ...replacement: Pair[]): void =>
    editDraft(server.id, { [name]: pairs.toSpliced(index, 1, ...replacement) });
  const lostValue = pairs.some(({ value }) => value === REDACTED);

  return (
    <fieldset className="field pairs">
      <legend>{legend}</legend>
      {rows.map(({ pair, index }) => {
        const lost = pair.value === REDACTED;
        return (
          <div className="pair" key={index}>
            <input
              className="mono"
              aria-label={`${noun} ${index + 1} name`}
              placeholder="Name"
              spellCheck={false}
              value={pair.name}
              onChange={({ target }) => replace(index, { ...pair, name: target.value })}
            />
            <input
              className={
                parseReference(pair.value) || parseEntryReference(pair.value) ? 'mono' : 'mono secret'
              }
              aria-label={`${noun} ${index + 1} value`}
              aria-invalid={lost}
              placeholder={lost ? 'Enter it again' : 'Value'}
              spellCheck={false}
              autoComplete="off"
              value={lost ? '' : pair.value}
              onChange={({ target }) => replace(index, { ...pair, value: target.value })}
            />
            {index < pairs.length && (
              <Button
                icon="close"
                look="quiet"
                title={`Remove ${pair.name}`}
                onClick={() => replace(index)}
              />
            )}
          </div>
        );
      })}
      {errors[name] && (
        <p className="field-error">
          {lostValue ? 'Values are not stored. Enter each one again.' : errors[name]}
        </p>
      )}
    </fieldset>
  );
}
