import type { ReactNode } from 'react';
import { joinCommand } from '../../shared/command-line.ts';
import { PRODUCT_NAME } from '../../shared/package.ts';
import { isTapRequest } from '../../shared/tap.ts';
import type { RunState } from '../run/run-state.ts';
import { CommandBar } from '../ui/command-bar.tsx';

/** For a run of `tap` that wrote a trace. */
export function ReplayBar({ run: { request } }: { run: RunState }): ReactNode {
  const trace = isTapRequest(request) && request.scenario.trace;
  if (typeof trace !== 'string') return null;
  const { command, url } = request.target;
  const target = [...(command ? ['--server', joinCommand(command)] : []), ...(url ? ['--url', url] : [])];
  return <CommandBar label="Replay" command={joinCommand([PRODUCT_NAME, 'replay', trace, ...target])} />;
}
