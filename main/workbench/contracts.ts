// A command imports only the part that it needs, since loading the others would take a third of its time.
export { diff } from './contracts/diff.ts';
export { readContract, readRules, renderContract, writeContract } from './contracts/files.ts';
export { lint } from './contracts/lint.ts';
export { snapshot } from './contracts/snapshot.ts';
