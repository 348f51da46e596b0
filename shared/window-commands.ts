/** What the page can do from any screen, by title, with its shortcut. The desktop app's menu lists the same. */
export const WINDOW_SHORTCUTS = {
  'Command palette': 'Mod+K',
  'Add a server': 'Mod+Shift+E',
  Check: 'Mod+1',
  Console: 'Mod+2',
  Load: 'Mod+3',
  Contract: 'Mod+4',
  Golden: 'Mod+5',
  Runs: 'Mod+6',
  Simulator: 'Mod+7',
  'Run the demo': undefined,
  'Use the system theme': undefined,
  'Use the light theme': undefined,
  'Use the dark theme': undefined,
} as const;

export type WindowCommand = keyof typeof WINDOW_SHORTCUTS;
