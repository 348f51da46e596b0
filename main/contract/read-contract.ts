import type { Contract } from '../../shared/contract.ts';
import { readTextFile } from '../read-text-file.ts';

export async function readContract(path: string): Promise<Contract> {
  return JSON.parse(await readTextFile(path));
}
