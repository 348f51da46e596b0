import type { ReactNode } from 'react';
import type { Snapshot } from '../../shared/api/contract.ts';
import { useCommand } from '../shell/commands.ts';
import { Button } from '../ui/button.tsx';
import { approve, deleteSnapshot, exportContract, exportReport } from './actions.ts';

interface SnapshotActionsProps {
  serverId: string;
  snapshot: Snapshot;
  approved: boolean;
}

export function SnapshotActions({ serverId, snapshot, approved }: SnapshotActionsProps): ReactNode {
  const bound = (action: typeof approve) => (): unknown => action(serverId, snapshot);
  useCommand({ title: 'Approve the snapshot as the baseline', disabled: approved, run: bound(approve) });
  useCommand({ title: 'Export the contract', run: bound(exportContract) });
  useCommand({ title: 'Export the contract report', run: bound(exportReport) });
  return (
    <>
      <Button icon="check" disabled={approved} onClick={bound(approve)}>
        Approve as baseline
      </Button>
      <Button icon="download" look="quiet" onClick={bound(exportContract)}>
        Export
      </Button>
      <Button icon="file" look="quiet" onClick={bound(exportReport)}>
        Report
      </Button>
      <Button icon="trash" look="quiet" title="Delete this snapshot" onClick={bound(deleteSnapshot)} />
    </>
  );
}
