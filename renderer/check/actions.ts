import type { ToolReport } from '../../shared/check.ts';
import { isCheckOrProbe, type RunState } from '../run/run-state.ts';
import { toDraft } from '../servers/draft.ts';
import { serverFor } from '../servers/servers.ts';
import { type DemoTwin, updateServer, useServers } from '../servers/store.ts';
import { hostInfo, navigate } from '../shell/store.ts';
import { restoreLastRuns } from './last-runs.ts';
import { run } from './runs.ts';
import { type Settings, toCallDraft, withRequest } from './settings.ts';
import { editSettings, showRun, tabOf, updateTab } from './store.ts';

restoreLastRuns();

async function openAndRun(serverId: string, settings: Partial<Settings>): Promise<void> {
  navigate({ screen: 'server', serverId, tab: 'check' });
  if (tabOf(serverId).runner) return;
  editSettings(serverId, settings);
  await run(serverId);
}

/** Opens a server's Check tab and starts a check. */
export function startCheck(serverId: string): Promise<void> {
  return openAndRun(serverId, { mode: 'check' });
}

/** A probe, which reaches the line sooner than a whole check would. */
export async function runDemo(twin: DemoTwin): Promise<void> {
  const request = hostInfo().demo[twin];
  const id = await serverFor(request.target, `demo-${twin}`);
  // What was saved has lost its variables, and the app may have moved since.
  updateServer(id, { draft: toDraft(request.target) });
  await openAndRun(id, withRequest(tabOf(id).settings, request));
}

/**
 * Repeats a stored check or probe on its server's Check tab. Where the run lost a secret to redaction the form asks
 * for it and nothing starts, unless this page made the run and still has what was typed.
 */
export async function repeatRun(stored: RunState): Promise<void> {
  if (!isCheckOrProbe(stored)) return;
  const maker = serversShowing(stored.id)[0];
  const id = maker ?? (await serverFor(stored.request.target));
  const { request } = (maker && tabOf(maker).run) || stored;
  await openAndRun(id, withRequest(tabOf(id).settings, request));
}

/** Takes a deleted run off the Check tab that showed it. */
export function forgetRun(runId: string): void {
  for (const id of serversShowing(runId)) showRun(id, undefined);
}

function serversShowing(runId: string | undefined): string[] {
  return useServers.getState().servers.flatMap(({ id }) => (runId && tabOf(id).run?.id === runId ? id : []));
}

/** Names a tool in the settings, with the arguments that it was tried with. */
export function nameTool(id: string, tool: ToolReport): void {
  const { tools } = tabOf(id).settings;
  const named = tools.some(({ name }) => name === tool.name);
  editSettings(id, { mode: 'check', tools: named ? tools : [...tools, toCallDraft(tool)] });
  updateTab(id, { showsSettings: true });
}
