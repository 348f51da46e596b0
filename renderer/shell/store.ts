import { create } from 'zustand';
import type { HostInfo } from '../../shared/api/app.ts';
import type { ErrorReport } from '../../shared/error-report.ts';
import { toErrorReport } from '../../shared/errors.ts';

export const TAB_TITLES = {
  check: 'Check',
  console: 'Console',
  load: 'Load',
  contract: 'Contract',
  golden: 'Golden',
} as const;

export type Tab = keyof typeof TAB_TITLES;

export type Route =
  | { screen: 'welcome' }
  | { screen: 'server'; serverId: string; tab: Tab }
  | { screen: 'runs'; runId?: string }
  | { screen: 'simulator' };

interface ShellState {
  route: Route;
  host?: HostInfo;
  paletteOpen?: boolean;
  /** Why nothing more can be done in this page. */
  fatal?: ErrorReport;
  /** A failure that belongs to no screen. */
  notice?: ErrorReport;
}

export const useShell = create<ShellState>(() => ({ route: { screen: 'welcome' } }));

/** The route is the state of the history's entry, so it survives a reload and stays out of the address. */
export function navigate(route: Route, { replace = false } = {}): void {
  const same = JSON.stringify(route) === JSON.stringify(history.state);
  history[replace || same ? 'replaceState' : 'pushState'](route, '');
  useShell.setState({ route });
}

/** Stays on the tab that is shown, unless another is named. */
export function showServer(serverId: string, tab?: Tab): void {
  const { route } = useShell.getState();
  navigate({ screen: 'server', serverId, tab: tab ?? (route.screen === 'server' ? route.tab : 'check') });
}

export function followHistory(firstRoute: Route): void {
  navigate(history.state ?? firstRoute, { replace: true });
  addEventListener('popstate', ({ state }) => state && useShell.setState({ route: state }));
}

export function notify(error: unknown): void {
  useShell.setState({ notice: toErrorReport(error) });
}

/** No screen is shown before the host has described itself. */
export function hostInfo(): HostInfo {
  return useShell.getState().host as HostInfo;
}
