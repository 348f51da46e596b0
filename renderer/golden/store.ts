import type { CaseNotes, GoldenOutcome } from '../../shared/api/golden.ts';
import type { ErrorReport } from '../../shared/error-report.ts';
import type { GoldenTry } from '../../shared/golden.ts';
import { tabStore } from '../servers/tab-store.ts';
import type { CaseDraft } from './case-draft.ts';
import type { SettingsDraft } from './settings-draft.ts';

/** A run that has no result: it is under way, was stopped or has failed. */
export interface Attempt {
  /** Set while it is under way. */
  stopper?: AbortController;
  repeat: number;
  /** By case id, in the order in which they ended. */
  tries: Map<string, GoldenTry[]>;
  done: number;
  /** Known once the tools are. */
  total?: number;
  retry?: { cause: string; waitMs: number };
}

export interface GoldenState extends CaseNotes {
  /** Set once what was saved has been read. */
  defaultUrl?: string;
  cases: CaseDraft[];
  /** Where they were last imported from or exported to. */
  casesFile?: string;
  selectedKey?: number;
  pane: 'case' | 'tries';
  /** The case that was just added. Its errors wait until it is left, or run. */
  newKey?: number;
  settings: SettingsDraft;
  /** Without one, each run takes a new snapshot. */
  snapshotId?: string;
  models?: string[];
  listingModels?: boolean;
  attempt?: Attempt;
  outcome?: GoldenOutcome;
  /** What the latest action came to. */
  note?: string;
  error?: ErrorReport;
}

const store = tabStore<GoldenState>({ cases: [], pane: 'case', settings: {}, withheld: [], edited: [] });

export const { get: goldenOf, update: updateGolden } = store;

export function useGolden(serverId: string): GoldenState {
  return store.usePart(serverId, (state) => state);
}
