import { create } from 'zustand';
import type { HostInfo } from '../../shared/api/app.ts';
import type { ErrorReport } from '../../shared/error-report.ts';
import { toErrorReport } from '../../shared/errors.ts';

export type Tab = 'check' | 'console' | 'load' | 'contract' | 'golden';

export type Route =
  | { screen: 'welcome' }
  | { screen: 'server'; serverId: string; tab: Tab }
  | { screen: 'runs'; runId?: string }
  | { screen: 'simulator' };

interface ShellState {
  route: Route;
  host?: HostInfo;
  /** Why nothing more can be done in this page. */
  fatal?: ErrorReport;
  /** A failure that belongs to no screen. */
  notice?: ErrorReport;
}

export const useShell = create<ShellState>(() => ({ route: { screen: 'welcome' } }));

export function navigate(route: Route): void {
  useShell.setState({ route });
}

export function notify(error: unknown): void {
  useShell.setState({ notice: toErrorReport(error) });
}

/** No screen is shown before the host has described itself. */
export function hostInfo(): HostInfo {
  return useShell.getState().host as HostInfo;
}
