import type { ReactNode } from 'react';
import type { SnapshotList as List } from '../../shared/api/contract.ts';
import { countOf } from '../../shared/wording.ts';
import { formatTime } from '../ui/format.ts';
import { VirtualList } from '../ui/virtual-list.tsx';
import { type ContractState, updateContract } from './store.ts';

interface SnapshotListProps {
  serverId: string;
  state: ContractState;
  list: List;
}

export function SnapshotList({ serverId, state, list }: SnapshotListProps): ReactNode {
  return (
    <div className="contract-snapshots">
      <VirtualList
        label="Snapshots"
        items={list.snapshots}
        rowHeight={48}
        selected={list.snapshots.findIndex(({ id }) => id === state.id)}
        onSelect={({ id }) => updateContract(serverId, { id, note: undefined })}
      >
        {({ id, name, file, seenAt, tools }) => (
          <div className="contract-lines" title={file}>
            <p>
              <span className="contract-name truncate">{name}</span>
              {id === list.baselineId && <span className="contract-badge">Baseline</span>}
            </p>
            <p className="muted">
              <span className="truncate">
                {countOf(tools, 'tool')} · {formatTime(seenAt)}
              </span>
            </p>
          </div>
        )}
      </VirtualList>
    </div>
  );
}
