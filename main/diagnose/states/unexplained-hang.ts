import { hintWithoutPlace } from '../hang-hints.ts';
import { type Explained, type Scene, subjectOf } from './state.ts';

export function unexplainedHang({ group, stall }: Scene): Explained {
  return {
    kind: 'unexplained-hang',
    summary: `${subjectOf(group)} got no reply, and the evidence does not say why.`,
    hint: hintWithoutPlace(stall),
  };
}
