import type { CheckRequest } from '../../shared/check.ts';
import type { ProbeRequest } from '../../shared/jobs.ts';
import { checkCommandLine, probeCommandLine } from '../../shared/run-commands.ts';
import { hostInfo } from '../shell/store.ts';

/** The CLI command for a run, as typed in the folder where the app was started. */
export function equivalentCommand(request: ProbeRequest | CheckRequest): string {
  const cwd = request.target.cwd === hostInfo().cwd ? undefined : request.target.cwd;
  const typed = { ...request, target: { ...request.target, cwd } };
  return 'tool' in typed ? probeCommandLine(typed) : checkCommandLine(typed);
}
