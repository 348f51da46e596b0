import type { Runtime } from '../runtime.ts';

export const nodeRuntime: Runtime = { capture: async () => ({ stacks: [] }) };
