import type { HandleCounts } from '../../../diagnose/handle-counts.ts';
import { judgeHandles } from '../../../load/analysis/leak-detector.ts';
import { handleFinding } from '../../../load/analysis/leak-findings.ts';
import type { Experiment } from '../experiment.ts';
import { describeHandles, listHandles, newHandles } from './handles.ts';
import { hunt, type Quarry } from './hunt.ts';
import { countLevels, type Levels, LINUX_ONLY } from './levels.ts';

const MORE_THAN_A_POOL: HandleCounts = { descriptors: 320, threads: 160, processes: 72 };
const LEAST = { handles: 2, perCall: 0.04 };

const handles: Quarry = {
  name: 'handle-leak',
  read: countLevels,
  grew: (from, to) =>
    gains(from, to).some(
      ({ gain }) => gain >= Math.max(LEAST.handles, LEAST.perCall * (to.calls - from.calls)),
    ),
  share: (from, to) => Math.max(...gains(from, to).map(({ kind, gain }) => gain / MORE_THAN_A_POOL[kind])),
  judge(soak, tool) {
    const leaks = judgeHandles(soak);
    const children = leaks.filter(({ handle }) => handle === 'processes');
    return leaks.length > 0 ? handleFinding(children.length > 0 ? children : leaks, tool) : undefined;
  },
  watch(trial) {
    const before = listHandles(trial);
    return () => describeHandles(newHandles(before, listHandles(trial)));
  },
};

export const handleLeak: Experiment = {
  name: handles.name,
  title: 'Descriptors, threads and children after many calls',
  run: async (lab) => (process.platform === 'linux' ? hunt(lab, handles) : lab.skip(LINUX_ONLY)),
};

/** Each child brings threads and descriptors of its own, so where children grow only they are counted. */
function gains(from: Levels, to: Levels): { kind: keyof HandleCounts; gain: number }[] {
  const gainOf = (kind: keyof HandleCounts): number => (to[kind] ?? 0) - (from[kind] ?? 0);
  const kinds = gainOf('processes') > 0 ? (['processes'] as const) : (['descriptors', 'threads'] as const);
  return kinds.map((kind) => ({ kind, gain: gainOf(kind) }));
}
