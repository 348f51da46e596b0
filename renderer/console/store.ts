import type { ConsoleCall, ConsoleState, Invocation, ListName, StreamName } from '../../shared/console.ts';
import type { Line } from '../../shared/line-log.ts';
import type { Target } from '../../shared/target.ts';
import { tabStore } from '../servers/tab-store.ts';
import type { Draft } from './form/draft.ts';

export type EntryRef = Pick<Invocation, 'kind' | 'name'>;
export type OutputTab = 'result' | StreamName | 'server';

/** What the host has told of one connection. */
interface Told extends Omit<ConsoleState, 'status'> {
  status: 'idle' | ConsoleState['status'];
  calls: ConsoleCall[];
  lines: Record<StreamName, readonly Line[]>;
}

export interface ServerConsole extends Told {
  /** Set while a job holds the connection. */
  link?: { consoleId: string; closer: AbortController };
  /** What it was last connected to. */
  target?: Target;
  list: ListName;
  entry?: EntryRef;
  /** By `keyOf` their entry. */
  drafts: Record<string, Draft>;
  /** By the id of their question. */
  answers: Record<number, Draft>;
  shownCall?: number;
  output: OutputTab;
}

export const NOTHING_TOLD: Omit<Told, 'roots'> = {
  status: 'idle',
  server: undefined,
  greeting: undefined,
  error: undefined,
  tools: undefined,
  resources: undefined,
  prompts: undefined,
  findings: [],
  questions: [],
  calls: [],
  lines: { traffic: [], logs: [], stderr: [] },
};

const UNUSED: ServerConsole = {
  ...NOTHING_TOLD,
  roots: [],
  list: 'tools',
  drafts: {},
  answers: {},
  output: 'result',
};

const store = tabStore(UNUSED, (serverId): void => consoleOf(serverId).link?.closer.abort());

export const { get: consoleOf, update: updateConsole } = store;

/** One field, so that a flood of lines draws nothing but the list that shows them. */
export function useConsole<Key extends keyof ServerConsole>(serverId: string, key: Key): ServerConsole[Key] {
  return store.usePart(serverId, (state) => state[key]);
}

export function keyOf({ kind, name }: EntryRef): string {
  return `${kind} ${name}`;
}

export function setDraft(serverId: string, entry: EntryRef, draft: Draft): void {
  updateConsole(serverId, { drafts: { ...consoleOf(serverId).drafts, [keyOf(entry)]: draft } });
}
