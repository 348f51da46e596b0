import { Fragment, type ReactNode } from 'react';

/** A sentence in which `backticks` mark code. Nothing else in it has any meaning. */
export function Prose({ text }: { text: string }): ReactNode {
  return [...text.matchAll(/`([^`\n]+)`|[^`]+|`/g)].map(({ 0: part, 1: code, index }) =>
    code ? <code key={index}>{code}</code> : <Fragment key={index}>{part}</Fragment>,
  );
}

export function Hint({ text, children }: { text: string; children?: ReactNode }): ReactNode {
  return (
    <div className="hint">
      <p>
        <strong>Hint</strong> <Prose text={text} />
      </p>
      {children && <div className="actions">{children}</div>}
    </div>
  );
}
