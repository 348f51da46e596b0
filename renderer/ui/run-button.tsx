import type { ReactNode } from 'react';
import { useCommand } from '../shell/commands.ts';
import { Button } from './button.tsx';

interface RunButtonProps {
  label?: string;
  /** What the palette calls starting and stopping. */
  titles: { run: string; stop: string };
  /** Set while it runs. */
  stopper?: AbortController;
  disabled?: boolean;
  onRun(): unknown;
}

/** A screen's main action, with its commands and keys. It goes at the end of the screen's toolbar. */
export function RunButton({ label = 'Run', titles, stopper, disabled, onRun }: RunButtonProps): ReactNode {
  const run = (): unknown => onRun();
  const stop = (): void => stopper?.abort();
  useCommand({ title: titles.run, shortcut: 'Mod+Enter', disabled: disabled || Boolean(stopper), run });
  useCommand({ title: titles.stop, shortcut: 'Mod+.', disabled: !stopper, run: stop });
  return (
    <Button
      data-wide
      look={stopper ? 'plain' : 'primary'}
      icon={stopper ? 'stop' : 'play'}
      disabled={disabled && !stopper}
      onClick={stopper ? stop : run}
    >
      {stopper ? 'Stop' : label}
    </Button>
  );
}
