import { create } from 'zustand';
import type { ErrorReport } from '../../shared/error-report.ts';
import type { ToolListing } from '../../shared/jobs.ts';
import type { RunStatus } from '../../shared/runs.ts';
import type { Target } from '../../shared/target.ts';
import type { Draft } from './draft.ts';

export type DemoTwin = 'faulty' | 'fixed';

export interface Server {
  id: string;
  /** Given by the user or by the client that it came from. */
  name?: string;
  /** What the host keeps of it, with no secret. */
  saved: Target;
  draft: Draft;
  demo?: DemoTwin;
  listing?: ToolListing;
  listingError?: ErrorReport;
  /** Set while its tools are being listed. */
  lister?: AbortController;
  /** Of its latest check, for the rail. */
  status?: RunStatus;
}

export const useServers = create<{ servers: Server[] }>(() => ({ servers: [] }));

export function findServer(id: string): Server | undefined {
  return useServers.getState().servers.find((server) => server.id === id);
}

export function insertServer(server: Server): void {
  useServers.setState(({ servers }) => ({ servers: [...servers, server] }));
}

export function updateServer(id: string, change: Partial<Server>): void {
  useServers.setState(({ servers }) => ({
    servers: servers.map((server) => (server.id === id ? { ...server, ...change } : server)),
  }));
}

export function editDraft(id: string, change: Partial<Draft>): void {
  const server = findServer(id);
  if (!server) return;
  const otherServer = 'address' in change ? { listing: undefined } : {};
  updateServer(id, { draft: { ...server.draft, ...change }, ...otherServer });
}
