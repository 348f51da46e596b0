import type { Snapshot } from '../../shared/api/contract.ts';
import { checkRequestSchema } from '../../shared/check.ts';
import { joinCommand } from '../../shared/command-line.ts';
import { PRODUCT_NAME } from '../../shared/package.ts';
import { checkCommandLine } from '../../shared/run-commands.ts';
import type { Server } from '../servers/store.ts';
import { beforeIdOf, type ContractState } from './store.ts';

/** A snapshot that is in no file yet gets the name that it could be written to. */
function fileOf(snapshot: Snapshot | undefined, otherwise = 'contract.json'): string {
  return snapshot?.file ?? otherwise;
}

/** A check with no options is named by its target's flags alone, as a snapshot is. */
function snapshotCommand({ saved }: Server): string {
  const check = checkCommandLine(checkRequestSchema.parse({ target: saved }));
  return `${check.replace(' check ', ' snapshot ')} -o ${fileOf(undefined)}`;
}

export function contractCommand(server: Server, state: ContractState): string {
  const [shown, before] = [state.id, beforeIdOf(state)].map((wanted) =>
    state.list?.snapshots.find(({ id }) => id === wanted),
  );
  if (!shown || state.taking) return snapshotCommand(server);
  if (state.view !== 'changes') return joinCommand([PRODUCT_NAME, 'lint', fileOf(shown)]);
  if (!before) return snapshotCommand(server);
  return joinCommand([PRODUCT_NAME, 'diff', fileOf(before, 'old.json'), fileOf(shown, 'new.json')]);
}
