import { WINDOW_SHORTCUTS, type WindowCommand } from '../../shared/window-commands.ts';
import { THEMES, type Theme } from '../../shared/window-settings.ts';
import { call } from '../api/client.ts';
import { runDemo } from '../check/actions.ts';
import { serverLabel } from '../servers/server-label.ts';
import { findServer, useServers } from '../servers/store.ts';
import { applyTheme } from '../ui/theme.ts';
import { type Command, useCommands } from './commands.ts';
import { navigate, notify, showServer, TAB_TITLES, type Tab, useShell } from './store.ts';

export interface ListedCommand extends Command {
  /** What kind of command it is, for the palette. */
  group?: string;
}

let lastServerId = '';
useShell.subscribe(({ route }) => {
  if (route.screen === 'server') lastServerId = route.serverId;
});

export function chooseTheme(theme: Theme): void {
  applyTheme(theme);
  call('theme.set', { theme }).catch(notify);
}

function command(title: WindowCommand, group: string | undefined, run: () => unknown): ListedCommand {
  return { title, group, shortcut: WINDOW_SHORTCUTS[title], run };
}

export const OPEN_PALETTE: Command = command('Command palette', undefined, () =>
  useShell.setState({ paletteOpen: true }),
);

/** What can be done from any screen. */
export function windowCommands(): ListedCommand[] {
  const { servers } = useServers.getState();
  const current = findServer(lastServerId) ?? servers.at(-1);
  const tabs = Object.entries(TAB_TITLES).flatMap(([tab, title]) =>
    current ? command(title, 'Go to', () => showServer(current.id, tab as Tab)) : [],
  );
  return [
    ...tabs,
    command('Runs', 'Go to', () => navigate({ screen: 'runs' })),
    command('Simulator', 'Go to', () => navigate({ screen: 'simulator' })),
    ...servers.map((server) => {
      const { name, detail } = serverLabel(server);
      return {
        title: detail ? `${name} (${detail})` : name,
        group: 'Server',
        run: () => showServer(server.id),
      };
    }),
    command('Add a server', undefined, () => navigate({ screen: 'welcome' })),
    command('Run the demo', undefined, () => runDemo('faulty')),
    ...THEMES.map((theme) => command(`Use the ${theme} theme`, undefined, () => chooseTheme(theme))),
  ];
}

/** Those of the screen that is shown come first. */
export function allCommands(): ListedCommand[] {
  return [...useCommands.getState().byTitle.values(), ...windowCommands()].sort(
    (a, b) => Number(a.minor ?? false) - Number(b.minor ?? false),
  );
}
