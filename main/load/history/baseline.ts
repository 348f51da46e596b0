import { median } from 'simple-statistics';
import { METRIC_NAMES, type SetupDifference } from '../../../shared/comparison.ts';
import { messageOf } from '../../../shared/errors.ts';
import { countOf } from '../../../shared/wording.ts';
import type { Measures } from '../compare/changes.ts';
import { describeDifferences, differencesBetween, type Setup } from '../compare/setup.ts';
import type { HistoryEntry, HistoryFolder } from './history-folder.ts';

const FILES_NAMED = 5;

export interface Baseline {
  runs: HistoryEntry[];
  /** What was left out, and why. */
  notes: string[];
}

/** The newest `window` runs that were made like this one. */
export async function findBaseline(folder: HistoryFolder, setup: Setup, window: number): Promise<Baseline> {
  const runs: HistoryEntry[] = [];
  const skipped: string[] = [];
  const unlike: SetupDifference[][] = [];
  const notes: string[] = [];
  try {
    for await (const file of folder.newestFirst()) {
      if ('problem' in file) {
        skipped.push(`${file.path} (${file.problem})`);
        continue;
      }
      const differences = differencesBetween(file.entry.setup, setup);
      if (differences.length > 0) unlike.push(differences);
      else if (runs.push(file.entry) === window) break;
    }
  } catch (error) {
    notes.push(`The history cannot be read: ${messageOf(error)}.`);
  }
  if (skipped.length > 0) {
    const more = skipped.length > FILES_NAMED ? ' and more' : '';
    notes.push(
      `Skipped ${countOf(skipped.length, 'history file')}: ${skipped.slice(0, FILES_NAMED).join(', ')}${more}.`,
    );
  }
  if (unlike[0]) {
    notes.push(
      `Left out ${countOf(unlike.length, 'earlier run')} as not comparable: ${describeDifferences(unlike[0])}.`,
    );
  }
  return { runs, notes };
}

export function medianMeasures(runs: readonly HistoryEntry[]): Measures {
  return Object.fromEntries(
    METRIC_NAMES.map((name) => [name, median(runs.flatMap(({ measures }) => measures[name] ?? []))]),
  );
}
