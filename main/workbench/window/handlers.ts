import type { Channel, EventOf, OutputOf, ParsedInputOf } from '../../../shared/api.ts';
import type { SavedServers } from '../../store/saved-servers.ts';
import type { Workbench } from '../workbench.ts';
import { describeHost } from './describe-host.ts';
import { refuseRedacted, withoutSecrets, withSecrets } from './secrets.ts';

export type Handlers = {
  [C in Channel]: (
    input: ParsedInputOf<C>,
    call: { signal: AbortSignal; emit(event: EventOf<C>): void },
  ) => Promise<OutputOf<C>>;
};

export function createHandlers(workbench: Workbench, savedServers: () => Promise<SavedServers>): Handlers {
  return {
    async 'host.describe'() {
      return describeHost();
    },

    async 'servers.list'() {
      return (await savedServers()).list();
    },

    async 'servers.save'(server) {
      const saved = withoutSecrets(server);
      (await savedServers()).save(saved);
      return saved;
    },

    async 'servers.delete'({ id }) {
      (await savedServers()).delete(id);
    },

    async 'tools.list'(target, { signal }) {
      return workbench.listTools(withSecrets(target), signal);
    },

    async 'probe.run'(request, { signal, emit }) {
      refuseRedacted(request.args);
      return workbench.probe(
        { ...request, target: withSecrets(request.target) },
        {
          signal,
          onStart: (runId) => emit({ runId }),
          onFrame: (frame) => emit({ frame }),
          onUnsaved: (unsaved) => emit({ unsaved }),
        },
      );
    },

    async 'runs.list'({ limit }) {
      return workbench.listRuns({ limit });
    },

    async 'runs.get'({ id, skipFrames }) {
      const run = await workbench.getRun(id);
      return { ...run, frames: run.frames.slice(skipFrames) };
    },

    async 'runs.export'({ id, format }) {
      return workbench.exportRun(id, format);
    },

    async 'runs.delete'({ id }) {
      await workbench.deleteRun(id);
    },
  };
}
