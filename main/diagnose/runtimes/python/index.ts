import type { Runtime } from '../runtime.ts';
import { childStarts } from './child-starts.ts';
import { crashStacks } from './crash.ts';
import { weighHeaps } from './live-heap.ts';
import { askProbe } from './live-probe.ts';
import { installProbe, probedPids } from './probe-folder.ts';
import { intoPoolWorkers } from './process-pools.ts';
import { spyOn } from './py-spy.ts';

export const pythonRuntime: Runtime = {
  environment: ({ directory, env }) => ({ PYTHONPATH: installProbe(directory, env.PYTHONPATH) }),

  weigh: ({ directory }) => weighHeaps(directory),

  async capture(context) {
    const [pids, probed] = await Promise.all([context.pids(), probedPids(context.directory)]);
    const stacks = pids.map((pid) => (probed.includes(pid) ? askProbe(context, pid) : spyOn(context, pid)));
    return {
      stacks: intoPoolWorkers((await Promise.all(stacks)).flat()),
      childStarts: await childStarts(context, probed),
    };
  },

  captureExit: async (context) => ({ stacks: await crashStacks(context) }),
};
