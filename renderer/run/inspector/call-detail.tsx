import type { ReactNode } from 'react';
import type { CallRecord } from '../../../shared/timeline.ts';
import { formatMs } from '../../../shared/wording.ts';
import { Output } from '../../ui/failure.tsx';
import { formatJson } from '../../ui/format.ts';
import { outcomeOf } from '../outcomes.ts';
import { isProbe, type RunState } from '../run-state.ts';

/** A probe's calls all have the arguments of its request. A load's are not kept. */
export function CallRequest({ call, run }: { call: CallRecord; run: RunState }): ReactNode {
  const args = isProbe(run) ? formatJson(run.request.args) : call.args;
  return (
    <section aria-label="Request">
      <h3 className="section-title">
        Request
        <span className="muted">
          call {call.index} to {call.tool}, id {call.request_id}
        </span>
      </h3>
      {args && <pre className="output">{args}</pre>}
    </section>
  );
}

export function CallReply({ call, run }: { call: CallRecord; run: RunState }): ReactNode {
  const { reply, start_ms, end_ms } = call;
  const after = end_ms === undefined ? '' : ` after ${formatMs(end_ms - start_ms)}`;
  const fate = `${outcomeOf(call, run).label}${after}`;
  if (reply === undefined) return <p className="muted">No reply: {fate}.</p>;
  return <Output title="Reply" note={fate} text={reply} />;
}
