import type { CheckRequest } from '../../shared/check.ts';
import type { ProbeRequest } from '../../shared/jobs.ts';
import { checkCommandLine, probeCommandLine } from '../../shared/run-commands.ts';
import type { Target } from '../../shared/target.ts';
import { hostInfo } from '../shell/store.ts';

/** A command at the foot of a screen is for the folder where the app was started. */
export function asTypedHere(target: Target): Target {
  return target.cwd === hostInfo().cwd ? { ...target, cwd: undefined } : target;
}

export function fileFromHere(path: string): string {
  const { cwd, windows } = hostInfo();
  const here = cwd + (windows ? '\\' : '/');
  return path.startsWith(here) && path[here.length] !== '-' ? path.slice(here.length) : path;
}

export function equivalentCommand(request: ProbeRequest | CheckRequest): string {
  const typed = { ...request, target: asTypedHere(request.target) };
  return 'tool' in typed ? probeCommandLine(typed) : checkCommandLine(typed);
}
