import { type ReactNode, useId } from 'react';

interface ControlProps {
  id: string;
  'aria-invalid': boolean;
  'aria-describedby': string | undefined;
  spellCheck: false;
  autoComplete: 'off';
}

interface FieldProps {
  label: string;
  error?: string;
  className?: string;
  children(control: ControlProps): ReactNode;
}

/** A label, a control and its error, tied together for screen readers. */
export function Field({ label, error, className = '', children }: FieldProps): ReactNode {
  const id = useId();
  const errorId = `${id}-error`;
  return (
    <div className={`field ${className}`}>
      <label htmlFor={id}>{label}</label>
      {children({
        id,
        'aria-invalid': Boolean(error),
        'aria-describedby': error ? errorId : undefined,
        spellCheck: false,
        autoComplete: 'off',
      })}
      {error && (
        <p className="field-error" id={errorId}>
          {error}
        </p>
      )}
    </div>
  );
}
