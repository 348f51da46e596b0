import { toErrorReport } from '../../shared/errors.ts';
import type { Tool } from '../../shared/jobs.ts';
import { holdsRedacted } from '../../shared/secret-values.ts';
import type { Target } from '../../shared/target.ts';
import { call } from '../api/client.ts';
import { hostInfo, navigate, notify } from '../shell/store.ts';
import { BLANK_TARGET, toDraft } from './draft.ts';
import { readDraft } from './read-draft.ts';
import { type DemoTwin, findServer, insertServer, type Server, updateServer, useServers } from './store.ts';

const DEMO_IDS = new Map<string, DemoTwin>([
  ['demo-faulty', 'faulty'],
  ['demo-fixed', 'fixed'],
]);

/** Shows the saved servers. It starts none of them. */
export async function loadServers(): Promise<void> {
  const saved = await call('servers.list', {});
  for (const { id, target } of saved)
    insertServer({ id, saved: target, draft: toDraft(target), demo: DEMO_IDS.get(id) });
  const newest = saved.at(-1);
  if (newest) navigate({ screen: 'server', serverId: newest.id, tab: 'check' });
}

/** The server as its form now describes it. Nothing while a field is wrong, which the form then shows. */
export function targetOf(server: Server): Target | undefined {
  return readDraft(server.draft, hostInfo()).target;
}

/** For an action that is about to use the server: its target, which is also saved. */
export function commitTarget(id: string): Target | undefined {
  const server = findServer(id);
  const target = server && targetOf(server);
  if (target)
    call('servers.save', { id, target }).then((saved) => updateServer(id, { saved: saved.target }), notify);
  return target;
}

/** The id of the server with this target, which is added to the rail if it is not there. */
export async function serverFor(target: Target, id: string = crypto.randomUUID()): Promise<string> {
  const known =
    findServer(id) ?? useServers.getState().servers.find(({ saved }) => sameServer(saved, target));
  if (known) return known.id;
  // A store that is broken must not cost the user the diagnosis.
  const saved = await call('servers.save', { id, target }).catch(notify);
  insertServer({ id, saved: saved ? saved.target : target, draft: toDraft(target), demo: DEMO_IDS.get(id) });
  return id;
}

export async function addServer(address: string): Promise<void> {
  const { target, errors } = readDraft({ ...toDraft(BLANK_TARGET), address }, hostInfo());
  if (!target) throw new Error(errors.address);
  navigate({ screen: 'server', serverId: await serverFor(target), tab: 'check' });
}

export async function removeServer(id: string): Promise<void> {
  findServer(id)?.lister?.abort();
  navigate({ screen: 'welcome' });
  useServers.setState(({ servers }) => ({ servers: servers.filter((server) => server.id !== id) }));
  await call('servers.delete', { id });
}

/** Starts the server to list its tools, and keeps them in `listing`. It calls none. */
export async function listTools(id: string): Promise<Tool[] | undefined> {
  const target = findServer(id)?.lister ? undefined : commitTarget(id);
  if (!target) return undefined;
  const lister = new AbortController();
  updateServer(id, { lister, listingError: undefined });
  try {
    const listing = await call('tools.list', target, { signal: lister.signal });
    updateServer(id, { lister: undefined, listing });
    return listing.tools;
  } catch (error) {
    const listingError = lister.signal.aborted ? undefined : toErrorReport(error);
    updateServer(id, { lister: undefined, listing: undefined, listingError });
    return undefined;
  }
}

function sameServer(...targets: [Target, Target]): boolean {
  const [one, other] = targets.map(({ command, url, cwd }) => JSON.stringify([command, url, cwd]));
  // Two addresses that differ only in what was redacted look alike.
  return one === other && !holdsRedacted(one);
}
