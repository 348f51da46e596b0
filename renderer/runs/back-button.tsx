import type { ReactNode } from 'react';
import { useCommand } from '../shell/commands.ts';
import { Button } from '../ui/button.tsx';
import { openRuns } from './actions.ts';

/** It takes the focus, because the list that had it has gone. */
export function BackButton(): ReactNode {
  const title = 'Back to all runs';
  useCommand({ title, shortcut: 'Mod+[', run: () => openRuns() });
  return <Button autoFocus icon="back" look="quiet" title={title} onClick={() => openRuns()} />;
}
