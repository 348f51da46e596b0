import type { JsonObject } from '../../../../../shared/json.ts';
import type { Reading } from './writes.ts';

const ROUNDING = 1e-6;

export interface Write {
  seq: number;
  args: JsonObject;
  /** The values that set it apart from other writes, by their paths. */
  marks: Map<string, string>;
}

/** Writes that the server acknowledged, between two readings. */
export interface Batch {
  before: Reading;
  writes: Write[];
  after: Reading;
}

export interface Loss {
  count: number;
  /** A sentence, in the server's words. */
  seen: string;
}

/** Says what a batch has lost, if anything. */
export type Ledger = (batch: Batch) => Loss | undefined;

/**
 * How writes show in a reading, from two batches in series of unlike sizes: by their own values, or else in a count
 * that moves in step with them. Nothing if they do not all show, as where each replaces the last.
 */
export function ledgerFrom(small: Batch, large: Batch): Ledger | undefined {
  const writes = [...small.writes, ...large.writes];
  const place = [...(writes[0]?.marks.keys() ?? [])].find((path) => {
    const marks = writes.map((write) => write.marks.get(path) ?? '');
    return new Set(marks).size === marks.length && marks.every((mark) => mark && large.after.has(mark));
  });
  return place === undefined ? byCounts(small, large) : byMarks(place);
}

function byMarks(place: string): Ledger {
  return ({ writes, after }) => {
    const missing = writes.flatMap(({ marks }) => marks.get(place) ?? []).filter((mark) => !after.has(mark));
    const seen = `Missing: ${missing.map((mark) => JSON.stringify(mark)).join(', ')}.`;
    return missing.length > 0 ? { count: missing.length, seen } : undefined;
  };
}

function byCounts(small: Batch, large: Batch): Ledger | undefined {
  // A write adds a fixed amount, or else its own number.
  const weights = [
    ({ writes }: Batch): number => writes.length,
    ({ writes }: Batch): number => writes.reduce((sum, { seq }) => sum + seq, 0),
  ];
  const counts = [...large.after.gauges.keys()].flatMap((name) =>
    weights.flatMap((weigh) => {
      const step = change(small, name) / weigh(small);
      const inStep = step !== 0 && Math.abs(change(large, name) - step * weigh(large)) < ROUNDING;
      return inStep ? [{ name, due: (batch: Batch) => step * weigh(batch) }] : [];
    }),
  );
  if (counts.length === 0) return undefined;
  return (batch) => {
    const shares = counts.map(({ name, due }) => change(batch, name) / due(batch));
    // One count alone may be of commits, which a sound store makes for several writes together.
    if (!shares.every((share) => share < 1 - ROUNDING)) return undefined;
    const [{ name, due }] = counts as [(typeof counts)[number]];
    const count = Math.max(1, Math.round(batch.writes.length * (1 - Math.max(0, ...shares))));
    return {
      count,
      seen: `They should have moved ${name} by ${due(batch)}, and moved it by ${change(batch, name)}.`,
    };
  };
}

/** A count that is not there yet is 0. */
function change({ before, after }: Batch, name: string): number {
  return (after.gauges.get(name) ?? 0) - (before.gauges.get(name) ?? 0);
}
