import { useEffect } from 'react';
import { create } from 'zustand';

/** Something that the palette lists and a shortcut runs, for as long as its screen is shown. */
export interface Command {
  title: string;
  /** Such as `Mod+Enter`, where Mod is Command on macOS and Control elsewhere. */
  shortcut?: string;
  disabled?: boolean;
  run(): unknown;
}

export const useCommands = create<{ byTitle: ReadonlyMap<string, Command> }>(() => ({ byTitle: new Map() }));

export function useCommand(command: Command): void {
  useEffect(() => {
    const change = (edit: (byTitle: Map<string, Command>) => unknown): void =>
      useCommands.setState((state) => {
        const byTitle = new Map(state.byTitle);
        edit(byTitle);
        return { byTitle };
      });
    change((byTitle) => byTitle.set(command.title, command));
    return () => change((byTitle) => byTitle.delete(command.title));
  });
}
