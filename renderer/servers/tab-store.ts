import { create } from 'zustand';
import { findServer, useServers } from './store.ts';

interface TabStore<State> {
  get(serverId: string): State;
  usePart<Part>(serverId: string, select: (state: State) => Part): Part;
  update(serverId: string, change: Partial<State>): void;
}

/** One tab's state for each server. It goes with its server, since a demo that is added again has its old id. */
export function tabStore<State extends object>(
  blank: State,
  onRemoved?: (serverId: string) => void,
): TabStore<State> {
  const useAll = create<Record<string, State>>(() => ({}));
  const get = (serverId: string): State => useAll.getState()[serverId] ?? blank;
  useServers.subscribe(() => {
    for (const [id, state] of Object.entries(useAll.getState())) {
      if (state === blank || findServer(id)) continue;
      onRemoved?.(id);
      useAll.setState({ [id]: blank });
    }
  });
  return {
    get,
    usePart: (serverId, select) => useAll((all) => select(all[serverId] ?? blank)),
    update: (serverId, change) => useAll.setState({ [serverId]: { ...get(serverId), ...change } }),
  };
}
