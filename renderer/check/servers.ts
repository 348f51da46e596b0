import type { ProbeRequest } from '../../shared/jobs.ts';
import { holdsRedacted } from '../../shared/secret-values.ts';
import { call } from '../api/client.ts';
import { fromStoredRun, isProbe, type ProbeRun } from '../run/run-state.ts';
import { hostInfo, navigate, notify } from '../shell/store.ts';
import { BLANK_REQUEST, type Draft, type Pair, toDraft } from './draft.ts';
import { listTools, runCheck, stopJob } from './jobs.ts';
import { readDraft } from './read-draft.ts';
import { findServer, insertServer, updateServer, useCheck } from './store.ts';

/** Shows the saved servers with their last runs. It starts none of them. */
export async function loadServers(): Promise<void> {
  const saved = await call('servers.list', {});
  for (const { id, request, lastRunId } of saved) {
    insertServer({ id, saved: request, draft: toDraft(request) });
    if (lastRunId) void showLastRun(id, lastRunId);
  }
  const newest = saved.at(-1);
  if (newest) navigate({ screen: 'check', serverId: newest.id });
}

async function showLastRun(id: string, runId: string): Promise<void> {
  // The run may have been deleted since, or belong to another page that is still running it.
  const stored = await call('runs.get', { id: runId }).catch(() => undefined);
  const run = stored && fromStoredRun(stored);
  if (run && isProbe(run) && run.status !== 'running' && !findServer(id)?.run) updateServer(id, { run });
}

async function createServer(request: ProbeRequest, draft: Draft): Promise<string> {
  const id = crypto.randomUUID();
  // A store that is broken must not cost the user the diagnosis.
  const saved = await call('servers.save', { id, request }).catch(notify);
  insertServer({ id, saved: saved ? saved.request : request, draft });
  return id;
}

export async function addServer(address: string): Promise<void> {
  const { request, errors } = readDraft({ ...toDraft(BLANK_REQUEST), address }, hostInfo());
  if (!request) throw new Error(errors.address);
  const id = await createServer(request, toDraft(request));
  navigate({ screen: 'check', serverId: id });
  await listTools(id);
}

export async function removeServer(id: string): Promise<void> {
  stopJob(id);
  navigate({ screen: 'welcome' });
  useCheck.setState(({ servers }) => ({ servers: servers.filter((server) => server.id !== id) }));
  await call('servers.delete', { id });
}

/**
 * Repeats a stored run on its server's Check tab. Where the run lost a secret to redaction the form asks for it
 * and nothing starts, unless this page made the run and still has what was typed.
 */
export async function repeatRun({ id: runId, request }: ProbeRun): Promise<void> {
  const { servers } = useCheck.getState();
  const maker = servers.find(({ run }) => run?.id === runId);
  const draft = toDraft(maker?.run?.request ?? request);
  const known = maker ?? servers.find(({ saved }) => sameServer(saved, request));
  const id = known?.id ?? (await createServer(request, draft));
  navigate({ screen: 'check', serverId: id });
  if (known?.job) return;
  if (known) updateServer(id, { draft: withValuesOf(known.draft, draft) });
  await runCheck(id);
}

/** Fills each variable and header that lost its value from the same server's form. */
function withValuesOf(current: Draft, repeated: Draft): Draft {
  const fill = (list: 'env' | 'headers'): Pair[] =>
    repeated[list].map(
      (pair) => (holdsRedacted(pair) && current[list].find(({ name }) => name === pair.name)) || pair,
    );
  return { ...repeated, env: fill('env'), headers: fill('headers') };
}

function sameServer(...requests: [ProbeRequest, ProbeRequest]): boolean {
  const [one, other] = requests.map(({ target }) => JSON.stringify([target.command, target.url, target.cwd]));
  // Two addresses that differ only in what was redacted look alike.
  return one === other && !holdsRedacted(one);
}

/** Takes a deleted run off the Check tab that showed it. */
export function forgetRun(runId: string): void {
  for (const { id, run } of useCheck.getState().servers) {
    if (run?.id === runId) updateServer(id, { run: undefined });
  }
}
