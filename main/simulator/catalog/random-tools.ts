import type { Tool } from '../../../shared/jobs.ts';
import type { SimulatorRequest, ToolChange } from '../../../shared/simulator.ts';
import { DRAW, hash, serverKey } from '../random.ts';
import type { Catalog, Page } from './catalog.ts';
import {
  MOST_PARAMETERS,
  PLAIN_NAMES,
  SCHEMAS_PER_SIZE,
  type Shape,
  shapeOf,
  type Wording,
  wordingOf,
} from './vocabulary.ts';

type Order = Record<ToolChange['kind'], number>;

const ROUND = 3;
/** The first suits a server with no tools, and the first three keep a server's only tool until it has another. */
const ORDERS: Order[] = [
  { add: 0, update: 1, remove: 2 },
  { add: 0, remove: 1, update: 2 },
  { update: 0, add: 1, remove: 2 },
  { update: 0, remove: 1, add: 2 },
  { remove: 0, add: 1, update: 2 },
  { remove: 0, update: 1, add: 2 },
];
/** Primes that divide no count of names, so a stride meets every name before it meets one again. */
const STRIDES = [29, 37, 47, 53, 67, 73, 89, 103, 113, 127, 137, 149, 163, 173, 191, 211, 233, 251, 277, 313];

export function randomTools({ seed, minTools, maxTools }: SimulatorRequest): Catalog {
  const historyOf = (id: number): ToolHistory => new ToolHistory(serverKey(seed, id), minTools, maxTools);
  return {
    page: (id, version, from, size) => historyOf(id).page(version, from, size),
    find: (id, version, name) => historyOf(id).find(version, name),
    change: (id, change) => historyOf(id).change(change),
  };
}

/**
 * One server's tools at any version, worked out from its key with nothing stored. Tools have serial numbers. Each
 * round of three changes, in a random order, adds the next tool, removes the oldest and updates a random one. So
 * only the rounds of one tool's lifetime bear on a list, however long the simulator has run.
 */
class ToolHistory {
  readonly #key: number;
  readonly #count: number;
  readonly #names: number;
  readonly #stride: number;

  constructor(key: number, minTools: number, maxTools: number) {
    this.#key = key;
    this.#count = minTools + (hash(key, DRAW.toolCount, 0) % (maxTools - minTools + 1));
    this.#names = PLAIN_NAMES * Math.ceil((this.#count + 1) / PLAIN_NAMES);
    this.#stride = STRIDES[hash(key, DRAW.names, 0) % STRIDES.length] ?? 1;
  }

  /** `from` is a serial number, so a change between two pages neither repeats a tool nor skips one. */
  page(version: number, from: number, size: number): Page {
    const start = Math.max(from, this.#first(version));
    const last = this.#end(version);
    const end = Math.min(start + size, last);
    const updates = this.#updates(version, start, end);
    let items = '';
    for (let serial = start; serial < end; serial++) {
      if (serial > start) items += ',';
      items += this.#wording(serial).opening + this.#shape(serial, updates[serial - start]).closing;
    }
    return { items, next: end < last ? end : undefined };
  }

  find(version: number, name: string): Tool | undefined {
    for (let serial = this.#first(version), end = this.#end(version); serial < end; serial++) {
      if (this.#wording(serial).name !== name) continue;
      const [updates] = this.#updates(version, serial, serial + 1);
      return { name, inputSchema: this.#shape(serial, updates).schema };
    }
    return undefined;
  }

  change(change: number): Pick<ToolChange, 'kind' | 'tool'> {
    const round = Math.floor(change / ROUND);
    const { add, remove } = this.#order(round);
    if (change % ROUND === add) return { kind: 'add', tool: this.#wording(round + this.#count).name };
    if (change % ROUND === remove) return { kind: 'remove', tool: this.#wording(round).name };
    return { kind: 'update', tool: this.#wording(this.#updated(round)).name };
  }

  #order(round: number): Order {
    const choices = this.#count === 0 ? 1 : this.#count === 1 ? 3 : ORDERS.length;
    return ORDERS[hash(this.#key, DRAW.order, round) % choices] as Order;
  }

  /** How many changes of a kind there have been. */
  #made(kind: keyof Order, version: number): number {
    const round = Math.floor(version / ROUND);
    return round + (this.#order(round)[kind] < version % ROUND ? 1 : 0);
  }

  #first(version: number): number {
    return this.#made('remove', version);
  }

  #end(version: number): number {
    return this.#count + this.#made('add', version);
  }

  /** The tool that a round updates. */
  #updated(round: number): number {
    const version = round * ROUND + this.#order(round).update;
    const first = this.#first(version);
    return first + (hash(this.#key, DRAW.target, round) % (this.#end(version) - first));
  }

  /** How often each tool of a range has been updated, where it has been. */
  #updates(version: number, start: number, end: number): number[] {
    const updates: number[] = [];
    const rounds = this.#made('update', version);
    for (let round = Math.max(0, start - this.#count); round < rounds; round++) {
      const serial = this.#updated(round);
      if (serial >= start && serial < end) updates[serial - start] = (updates[serial - start] ?? 0) + 1;
    }
    return updates;
  }

  #wording(serial: number): Wording {
    return wordingOf(((serial % this.#names) * this.#stride + (this.#key % this.#names)) % this.#names);
  }

  /** An update always moves the number of parameters, so it never leaves a tool as it was. */
  #shape(serial: number, updates = 0): Shape {
    const draw = hash(this.#key, DRAW.schema, serial);
    const variant = hash(draw, DRAW.variety, updates) % SCHEMAS_PER_SIZE;
    return shapeOf(1 + ((draw + updates) % MOST_PARAMETERS), variant);
  }
}
