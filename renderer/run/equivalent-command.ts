import type { ProbeRequest } from '../../shared/jobs.ts';
import { probeCommandLine } from '../../shared/run-commands.ts';
import { hostInfo } from '../shell/store.ts';

/** The CLI command for a run, as typed in the folder where the app was started. */
export function equivalentCommand({ target, ...probe }: ProbeRequest): string {
  const cwd = target.cwd === hostInfo().cwd ? undefined : target.cwd;
  return probeCommandLine({ ...probe, target: { ...target, cwd } });
}
