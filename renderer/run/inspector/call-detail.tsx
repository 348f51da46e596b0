import type { ReactNode } from 'react';
import type { CallRecord } from '../../../shared/timeline.ts';
import { formatMs } from '../../../shared/wording.ts';
import { Output } from '../../ui/failure.tsx';
import { formatJson } from '../../ui/format.ts';
import { OUTCOMES } from '../outcomes.ts';

export function CallRequest({ call, args }: { call: CallRecord; args: Record<string, unknown> }): ReactNode {
  return (
    <section aria-label="Request">
      <h3 className="section-title">
        Request
        <span className="muted">
          call {call.index}, id {call.request_id}
        </span>
      </h3>
      <pre className="output">
        <span className="muted">tools/call</span> {call.tool} {formatJson(args)}
      </pre>
    </section>
  );
}

export function CallReply({ call: { reply, outcome, start_ms, end_ms } }: { call: CallRecord }): ReactNode {
  const after = end_ms === undefined ? '' : ` after ${formatMs(end_ms - start_ms)}`;
  const fate = `${OUTCOMES[outcome].label}${after}`;
  if (reply === undefined) return <p className="muted">No reply: {fate}.</p>;
  return <Output title="Reply" note={fate} text={reply} />;
}
