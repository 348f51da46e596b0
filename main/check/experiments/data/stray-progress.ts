import type { Experiment } from '../experiment.ts';

const REST_MS = 250;
const TOOLS = { most: 20, gentle: 3 };

/** Late progress is evidence on the connection, which is read after every trial. */
export const strayProgress: Experiment = {
  name: 'stray-progress',
  title: 'A rest after calls',
  async run(lab) {
    if (lab.subjects.length === 0) return lab.skip('no tool can be called');
    await lab.trial(async (trial) => {
      const uncalled = lab.subjects.filter((subject) => !trial.rig.called.has(subject));
      for (const subject of uncalled.slice(0, TOOLS[lab.gentle ? 'gentle' : 'most']))
        if (trial.hasRoom(subject)) await trial.call(subject);
      await lab.run.pause(REST_MS);
    });
  },
};
