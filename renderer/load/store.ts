import type { TextFile } from '../../shared/api/files.ts';
import type { ConfigReview } from '../../shared/api/load.ts';
import type { ErrorReport } from '../../shared/error-report.ts';
import type { MeasuredRun } from '../run/measures.tsx';
import type { Server } from '../servers/store.ts';
import { tabStore } from '../servers/tab-store.ts';
import { markUnsaved } from '../shell/unsaved.ts';
import { firstCall, starterConfig } from './starter.ts';

export interface LoadTab {
  /** The server's file has been looked for. */
  ready?: boolean;
  /** Until there is one, the editor shows a starter that follows the server's tools. */
  text?: string;
  /** The text before the user's edits. */
  unedited?: string;
  /** As it was last read or written. */
  file?: TextFile;
  /** The file is no longer that: it has other text now, or it cannot be read. */
  onDisk?: TextFile | ErrorReport;
  review?: ConfigReview;
  run?: MeasuredRun;
  /** Why the last run did not begin. */
  refusal?: ErrorReport;
  /** Set while the run goes on. */
  stopper?: AbortController;
}

const store = tabStore<LoadTab>({}, (serverId): void => tabOf(serverId).stopper?.abort());

export const { get: tabOf, usePart: useLoadTab } = store;

export function updateTab(serverId: string, change: Partial<LoadTab>): void {
  store.update(serverId, change);
  markUnsaved(serverId, 'the load config', isEdited(tabOf(serverId)));
}

export function textOf(server: Server, { text }: LoadTab = tabOf(server.id)): string {
  return text ?? starterConfig(firstCall(server));
}

/** From here on a starter no longer follows the server's tools. */
export function editText(server: Server, text = textOf(server)): void {
  const starter = tabOf(server.id).text === undefined && { unedited: textOf(server) };
  updateTab(server.id, { text, ...starter });
}

export function isEdited({ text, unedited }: LoadTab): boolean {
  return text !== unedited;
}
