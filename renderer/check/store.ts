import { type CheckRun, isUntested } from '../run/run-state.ts';
import { findServer, updateServer } from '../servers/store.ts';
import { tabStore } from '../servers/tab-store.ts';
import { DEFAULT_SETTINGS, type Settings } from './settings.ts';

export interface Watch {
  abort: AbortController;
  /** The command and folder that it was started for. */
  subject: string;
  /** Known once the folder has been read. */
  scope?: { folder: string; files: number };
  /** The latest file that was edited. */
  changed?: string;
  /** It was edited during the run that is going on. */
  due?: boolean;
}

/** One server's Check tab. */
export interface CheckTab {
  settings: Settings;
  showsSettings?: boolean;
  run?: CheckRun;
  /** Set while the run goes on. */
  runner?: AbortController;
  watch?: Watch;
}

const store = tabStore<CheckTab>({ settings: DEFAULT_SETTINGS }, (id): void => {
  const { watch, runner } = tabOf(id);
  watch?.abort.abort();
  runner?.abort();
});

export const { get: tabOf, update: updateTab, usePart: useCheckTab } = store;

export function editSettings(id: string, change: Partial<Settings>): void {
  updateTab(id, { settings: { ...tabOf(id).settings, ...change } });
}

export function showRun(id: string, run: CheckRun | undefined): void {
  updateTab(id, { run });
  // A pass that tried no tool earns no tick in the rail.
  const status = run && !isUntested(run) ? run.status : undefined;
  if (findServer(id)?.status !== status) updateServer(id, { status });
}
