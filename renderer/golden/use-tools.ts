import { useEffect, useState } from 'react';
import { outlineOf, type Snapshot, type ToolOutline } from '../../shared/api/contract.ts';
import { call } from '../api/client.ts';
import { useContract } from '../contract/store.ts';
import type { Server } from '../servers/store.ts';
import { notify } from '../shell/store.ts';

/** The names to offer: those of the chosen snapshot, or else the server's as last seen. It starts no server. */
export function useTools({ id: serverId, listing }: Server, chosen?: Snapshot): ToolOutline[] | undefined {
  const newest = useContract(serverId).list?.snapshots[0];
  const id = chosen?.id ?? (listing ? undefined : newest?.id);
  const [kept, setKept] = useState<ToolOutline[]>();
  useEffect(() => {
    if (id) call('contract.tools', { serverId, id }).then(setKept, notify);
  }, [serverId, id]);
  return id ? kept : listing?.tools.map(outlineOf);
}
