import { createHash } from 'node:crypto';
import { basename } from 'node:path';
import type { KeptSnapshot, Snapshot, SnapshotList } from '../../../../shared/api/contract.ts';
import type { Contract } from '../../../../shared/contract.ts';
import { WorkbenchError } from '../../../../shared/errors.ts';
import type { Database } from '../../../store/database.ts';
import { Documents } from '../../../store/documents.ts';

const LIST = 'snapshots';
const ID_LENGTH = 16;

interface StoredList extends SnapshotList {
  /** How many were ever taken, so that no two get one name. */
  taken: number;
}

/** The contracts of one server, each content once. */
export class Snapshots {
  readonly #documents: Documents;

  constructor(database: Database, serverId: string) {
    this.#documents = new Documents(database, serverId);
  }

  list(): StoredList {
    return this.#documents.get<StoredList>(LIST) ?? { snapshots: [], taken: 0 };
  }

  get(id: string): Snapshot & { contract: Contract } {
    const snapshot = this.list().snapshots.find((kept) => kept.id === id);
    const contract = this.#documents.get<Contract>(documentOf(id));
    if (snapshot && contract) return { ...snapshot, contract };
    throw new WorkbenchError({
      code: 'not-found',
      message: 'That snapshot has been deleted.',
      hint: 'Choose another, or take a new one.',
    });
  }

  /** `file` is where it was read from, if it was not just taken. */
  keep(contract: Contract, file?: string): KeptSnapshot {
    const id = hashOf(contract);
    const list = this.list();
    const known = list.snapshots.find((kept) => kept.id === id);
    const taken = list.taken + (known || file ? 0 : 1);
    const seenAt = new Date(Date.parse(contract.takenAt ?? '') || Date.now()).toISOString();
    const snapshot: Snapshot = {
      id,
      name: known?.name ?? (file ? basename(file) : `Snapshot ${taken}`),
      seenAt: known && file ? known.seenAt : seenAt,
      tools: contract.tools.length,
      file: file ?? known?.file,
    };
    if (!known) this.#documents.set(documentOf(id), contract);
    const snapshots = [snapshot, ...list.snapshots.filter((kept) => kept !== known)];
    snapshots.sort((a, b) => b.seenAt.localeCompare(a.seenAt));
    return { ...this.#change({ snapshots, taken }), id, known: known !== undefined };
  }

  approve(id: string): SnapshotList {
    return this.#change({ baselineId: this.get(id).id });
  }

  rememberFile(id: string, file: string): SnapshotList {
    const snapshots = this.list().snapshots.map((kept) => (kept.id === id ? { ...kept, file } : kept));
    return this.#change({ snapshots });
  }

  delete(id: string): SnapshotList {
    const { snapshots, baselineId } = this.list();
    const list = this.#change({
      snapshots: snapshots.filter((kept) => kept.id !== id),
      baselineId: baselineId === id ? undefined : baselineId,
    });
    this.#documents.delete(documentOf(id));
    return list;
  }

  #change(change: Partial<StoredList>): SnapshotList {
    const list = { ...this.list(), ...change };
    this.#documents.set(LIST, list);
    return list;
  }
}

function documentOf(id: string): string {
  return `snapshot-${id}`;
}

/** Neither when nor where it was taken is part of what a server offers. */
function hashOf({
  instructions,
  tools,
  prompts,
  resources,
  resourceTemplates,
  inputsOnly,
}: Contract): string {
  const content = [instructions, tools, prompts, resources, resourceTemplates, Boolean(inputsOnly)];
  return createHash('sha256').update(JSON.stringify(content)).digest('hex').slice(0, ID_LENGTH);
}
