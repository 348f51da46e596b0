import { create } from 'zustand';
import type { ErrorReport } from '../../shared/error-report.ts';
import type { ProbeRequest, ToolListing } from '../../shared/jobs.ts';
import type { ProbeRun } from '../run/run-state.ts';
import type { Draft } from './draft.ts';

export type DemoTwin = 'faulty' | 'fixed';

export interface Server {
  id: string;
  /** What the host keeps of it, with no secret. */
  saved: ProbeRequest;
  draft: Draft;
  /** The demo's servers are never saved. */
  demo?: DemoTwin;
  listing?: ToolListing;
  listingError?: ErrorReport;
  run?: ProbeRun;
  /** The one job that the server has in flight. */
  job?: { name: 'list' | 'run'; abort: AbortController };
}

export const useCheck = create<{ servers: Server[] }>(() => ({ servers: [] }));

export function findServer(id: string): Server | undefined {
  return useCheck.getState().servers.find((server) => server.id === id);
}

export function insertServer(server: Server): void {
  useCheck.setState(({ servers }) => ({ servers: [...servers, server] }));
}

export function updateServer(id: string, change: Partial<Server>): void {
  useCheck.setState(({ servers }) => ({
    servers: servers.map((server) => (server.id === id ? { ...server, ...change } : server)),
  }));
}

export function editDraft(id: string, change: Partial<Draft>): void {
  const server = findServer(id);
  if (!server) return;
  const otherServer = 'address' in change ? { listing: undefined } : {};
  updateServer(id, { draft: { ...server.draft, ...change }, ...otherServer });
}
