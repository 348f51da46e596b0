import { stat } from 'node:fs/promises';
import { CONTRACT_FORMAT_VERSION, type Contract } from '../../shared/contract.ts';
import { escapeUnseen } from '../../shared/escape-unseen.ts';
import { writeOutput } from '../write-file.ts';
import { readContract } from './read-contract.ts';

/** The text of a contract file. What a reviewer could not see is escaped, so that it shows in a pull request. */
export function renderContract({ inputsOnly: _, ...contract }: Contract): string {
  const json = JSON.stringify({ formatVersion: CONTRACT_FORMAT_VERSION, ...contract }, null, 2);
  return `${escapeUnseen(json)}\n`;
}

/** Leaves a file alone if only its date would change. */
export async function writeContract(file: string, contract: Contract): Promise<'written' | 'unchanged'> {
  const text = renderContract(contract);
  // Reading a pipe or a terminal would wait for ever.
  const earlier = await stat(file)
    .then((found) => (found.isFile() ? readContract(file) : undefined))
    .catch(() => undefined);
  if (earlier?.takenAt && renderContract({ ...earlier, takenAt: contract.takenAt }) === text)
    return 'unchanged';
  await writeOutput(file, text);
  return 'written';
}
