import { type ReactNode, useState } from 'react';
import { Button } from './button.tsx';

interface ConfirmButtonProps {
  title: string;
  disabled?: boolean;
  onConfirm(): void;
}

/** Deletes on the second press, and forgets the first when focus moves on. */
export function ConfirmButton({ title, disabled, onConfirm }: ConfirmButtonProps): ReactNode {
  const [armed, setArmed] = useState(false);
  return (
    <Button
      icon="trash"
      look="quiet"
      title={title}
      disabled={disabled}
      data-tone={armed ? 'bad' : undefined}
      onClick={() => (armed ? onConfirm() : setArmed(true))}
      onBlur={() => setArmed(false)}
    >
      {armed && `${title}?`}
    </Button>
  );
}
