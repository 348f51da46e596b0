import type { Runtime } from '../runtime.ts';
import { nodeEnvironment } from './environment.ts';
import { ask, liveProcesses } from './processes.ts';

/** Only a server that is already blocked takes this long. */
const ARM_TIMEOUT_MS = 1_000;
const WEIGH_TIMEOUT_MS = 5_000;

export const nodeRuntime: Runtime = {
  environment: ({ directory, env, traceEverything }) =>
    nodeEnvironment(directory, env, traceEverything ? 'everything' : 'calls'),

  async arm({ directory }) {
    const processes = await liveProcesses(directory);
    await Promise.all(processes.map((probed) => ask(probed, 'arm', 'armed', ARM_TIMEOUT_MS)));
  },

  async weigh({ directory }) {
    const processes = (await liveProcesses(directory)).filter(({ serves }) => serves);
    const answers = await Promise.all(
      processes.map((probed) => ask(probed, 'weigh', 'weight', WEIGH_TIMEOUT_MS)),
    );
    return answers.reduce((bytes, answer) => bytes + Number(answer), 0) || undefined;
  },

  // Source maps and the promise graph are loaded only by a run that needs them.
  capture: async (context) => (await import('./capture.ts')).captureStall(context),
  captureExit: async (context) => (await import('./capture.ts')).captureExit(context),
};
