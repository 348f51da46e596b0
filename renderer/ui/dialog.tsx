import './dialog.css';
import { Fragment, type ReactNode, useId, useLayoutEffect, useRef } from 'react';
import { create } from 'zustand';
import { Button } from './button.tsx';

interface DialogProps {
  title: string;
  className?: string;
  closesOnOutsideClick?: boolean;
  /** Escape was pressed. */
  onClose(): void;
  /** Enter in a field, or an action with `type="submit"`. */
  onSubmit?(): void;
  /** The buttons at its foot. */
  actions?: ReactNode;
  children?: ReactNode;
}

/** A modal form, open for as long as it is rendered. Focus begins on its first control. */
export function Dialog(props: DialogProps): ReactNode {
  const { title, className = '', closesOnOutsideClick, onClose, onSubmit, actions, children } = props;
  const ref = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    // Closing it, and not only removing it, gives the focus back.
    return () => dialog?.close();
  }, []);
  return (
    <dialog
      ref={ref}
      className={`dialog ${className}`}
      aria-labelledby={titleId}
      closedby={closesOnOutsideClick ? 'any' : undefined}
      onCancel={(event) => {
        event.preventDefault();
        event.stopPropagation();
        onClose();
      }}
    >
      <form
        onSubmit={(event) => {
          event.preventDefault();
          event.stopPropagation();
          onSubmit?.();
        }}
      >
        <h2 id={titleId}>{title}</h2>
        {children}
        {actions && <div className="dialog-actions">{actions}</div>}
      </form>
    </dialog>
  );
}

const useAsked = create<{ open: { key: number; dialog: ReactNode }[] }>(() => ({ open: [] }));
let lastKey = 0;

/** Shows a `Dialog` from outside React, until it gives its answer. */
export function ask<Answer>(render: (answer: (value: Answer) => void) => ReactNode): Promise<Answer> {
  const key = ++lastKey;
  return new Promise((resolve) => {
    const dialog = render((value) => {
      useAsked.setState(({ open }) => ({ open: open.filter((asked) => asked.key !== key) }));
      resolve(value);
    });
    useAsked.setState(({ open }) => ({ open: [...open, { key, dialog }] }));
  });
}

export function Dialogs(): ReactNode {
  return useAsked(({ open }) => open).map(({ key, dialog }) => <Fragment key={key}>{dialog}</Fragment>);
}

/** `action` is the verb on the button that agrees, such as "Delete". */
export function confirm(question: { title: string; message?: string; action: string }): Promise<boolean> {
  return ask((answer) => (
    <Dialog
      title={question.title}
      onClose={() => answer(false)}
      onSubmit={() => answer(true)}
      actions={<DialogButtons action={question.action} onCancel={() => answer(false)} />}
    >
      {question.message && <p className="muted">{question.message}</p>}
    </Dialog>
  ));
}

export function DialogButtons({ action, onCancel }: { action: string; onCancel(): void }): ReactNode {
  return (
    <>
      <Button onClick={onCancel}>Cancel</Button>
      <Button type="submit" look="primary">
        {action}
      </Button>
    </>
  );
}
