import type { Adopted } from '../api/client.ts';

export function resume(_call: Adopted): void {}
