import type { runsChannels } from '../../../../shared/api/runs.ts';
import type { Handlers, Host } from './handlers.ts';

export function runsHandlers({ workbench }: Host): Handlers<typeof runsChannels> {
  return {
    'runs.list': ({ limit }) => workbench.listRuns({ limit }),
    async 'runs.get'({ id, skipFrames }) {
      const run = await workbench.getRun(id);
      return { ...run, frames: run.frames.slice(skipFrames) };
    },
    'runs.export': ({ id, format }) => workbench.exportRun(id, format),
    async 'runs.delete'({ id }) {
      await workbench.deleteRun(id);
    },
  };
}
