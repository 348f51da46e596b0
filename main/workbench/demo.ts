import type { ProbeRequestInput } from '../../shared/jobs.ts';
import { packagePath } from '../package-path.ts';

/** A bundled server whose lazy initialisation waits for itself, and the same server mended. */
export function demoRequests(): { faulty: ProbeRequestInput; fixed: ProbeRequestInput } {
  const probing = (file: string): ProbeRequestInput => ({
    target: {
      // Inside the app the running program is Electron, which acts as Node when told to.
      command: [process.execPath, file],
      env: process.versions.electron ? { ELECTRON_RUN_AS_NODE: '1' } : {},
      cwd: packagePath('resources', 'demo'),
    },
    tool: 'find_book',
    args: { title: 'Dune' },
  });
  return {
    faulty: { ...probing('library.js'), hangThresholdMs: 1_000, gracePeriodMs: 1_000 },
    fixed: probing('library-fixed.js'),
  };
}
