import type { ReactNode } from 'react';
import type { ErrorReport } from '../../shared/error-report.ts';
import { Icon } from './icon.tsx';
import { Hint, Prose } from './prose.tsx';

/** The cause, the end of the server's stderr, and what to try. `children` are the actions on offer. */
export function Failure({ error, children }: { error: ErrorReport; children?: ReactNode }): ReactNode {
  return (
    <div className="failure" role="alert">
      <p className="headline">
        <span data-tone="bad">
          <Icon name="alert" />
        </span>
        <span>
          <Prose text={error.message} />
        </span>
      </p>
      <FailureDetail error={error}>{children}</FailureDetail>
    </div>
  );
}

export function FailureDetail({ error, children }: { error: ErrorReport; children?: ReactNode }): ReactNode {
  return (
    <div className="failure-detail">
      {error.stderr && <Output title="End of stderr" text={error.stderr} />}
      <Hint text={error.hint}>{children}</Hint>
    </div>
  );
}

export function Output({ title, note, text }: { title: string; note?: string; text: string }): ReactNode {
  return (
    <section aria-label={title}>
      <h3 className="section-title">
        {title} <span className="muted">{note}</span>
      </h3>
      <pre className="output">{text}</pre>
    </section>
  );
}
