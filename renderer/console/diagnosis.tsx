import type { ReactNode } from 'react';
import type { ConsoleCall } from '../../shared/console.ts';
import { Button } from '../ui/button.tsx';
import { Icon } from '../ui/icon.tsx';
import { act, connect } from './connection.ts';
import { Findings } from './findings.tsx';

/** Why a call stalled or its server died, and what could still tell more. */
export function Diagnosis({ serverId, call }: { serverId: string; call: ConsoleCall }): ReactNode {
  const { id: callId, diagnosis, diagnosing, state } = call;
  if (diagnosing)
    return (
      <p className="console-status muted">
        <Icon name="spinner" /> Looking at what the server is doing
      </p>
    );
  if (!diagnosis) return null;
  const findings = <Findings serverId={serverId} findings={diagnosis.findings} />;
  if (call.result)
    return (
      <details>
        <summary className="muted">It stalled before it returned</summary>
        {findings}
      </details>
    );
  const nextStep = state === 'running' && diagnosis.nextStep;
  return (
    <>
      {nextStep === 'tracing' && (
        <p className="console-offer">
          Tracing the server from its first line may find the place. That slows it.
          <Button onClick={() => connect(serverId, { tracing: true })}>Reconnect with tracing</Button>
        </p>
      )}
      {nextStep === 'end-server' && (
        <p className="console-offer">
          A Go server gives its stacks only as it ends, and a reply held in a buffer shows when stdin closes.
          <Button onClick={() => act(serverId, { type: 'diagnose', callId, mayEndServer: true })}>
            Diagnose, even if it ends the server
          </Button>
        </p>
      )}
      {findings}
    </>
  );
}
