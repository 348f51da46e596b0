import { defineScenario } from './scenario.ts';
import { sustained } from './sustained.ts';

export const pattern = defineScenario({
  ...sustained,
  type: 'pattern',
  summary:
    'Holds a steady load of weighted, multi-step sequences, in which a step can use an earlier result.',
});
