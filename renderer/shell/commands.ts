import { useEffect } from 'react';
import { create } from 'zustand';
import { notify } from './store.ts';

/** Something that the palette lists and a shortcut runs, for as long as its screen is shown. */
export interface Command {
  title: string;
  /** Such as `Mod+Enter`, where Mod is Command on macOS and Control elsewhere. */
  shortcut?: string;
  disabled?: boolean;
  /** The palette lists it last. */
  minor?: boolean;
  run(): unknown;
}

export const useCommands = create<{ byTitle: ReadonlyMap<string, Command> }>(() => ({ byTitle: new Map() }));

function change(edit: (byTitle: Map<string, Command>) => unknown): void {
  const byTitle = new Map(useCommands.getState().byTitle);
  edit(byTitle);
  useCommands.setState({ byTitle });
}

export function useCommand(command: Command): void {
  const { title } = command;
  // Apart, so that a command keeps its place in the list while its screen renders.
  useEffect(() => change((byTitle) => byTitle.set(title, command)));
  useEffect(() => () => change((byTitle) => byTitle.delete(title)), [title]);
}

export async function runCommand(command: Command | undefined): Promise<void> {
  try {
    if (!command?.disabled) await command?.run();
  } catch (error) {
    notify(error);
  }
}
