import { toErrorReport, WorkbenchError } from '../../shared/errors.ts';
import type { ProbeRequest, Tool } from '../../shared/jobs.ts';
import { statusOf } from '../../shared/runs.ts';
import { call } from '../api/client.ts';
import { type ProbeRun, startedRun, withFrames } from '../run/run-state.ts';
import { hostInfo, notify } from '../shell/store.ts';
import { formatJson } from '../ui/format.ts';
import { exampleArguments } from './example-arguments.ts';
import { readDraft } from './read-draft.ts';
import { editDraft, findServer, updateServer } from './store.ts';

export function isReadOnly(tool: Tool): boolean {
  return tool.annotations?.readOnlyHint === true;
}

export function pickTool(id: string, tool: Tool | undefined): void {
  editDraft(id, { tool: tool?.name ?? '', args: formatJson(tool ? exampleArguments(tool) : {}) });
}

export async function listTools(id: string): Promise<void> {
  const server = findServer(id);
  const target = server && readDraft(server.draft, hostInfo()).target;
  if (!server || !target || server.job) return;
  const abort = new AbortController();
  updateServer(id, { job: { name: 'list', abort }, listingError: undefined });
  save(id, { ...server.saved, target });
  try {
    const listing = await call('tools.list', target, { signal: abort.signal });
    updateServer(id, { job: undefined, listing });
    const picked = findServer(id)?.draft.tool;
    if (!listing.tools.some(({ name }) => name === picked)) pickTool(id, suggestTool(listing.tools));
  } catch (error) {
    const listingError = abort.signal.aborted ? undefined : toErrorReport(error);
    updateServer(id, { job: undefined, listing: undefined, listingError });
  }
}

/** Only a read-only tool is ever suggested, and first one that needs no made-up argument. */
function suggestTool(tools: Tool[]): Tool | undefined {
  const readOnly = tools.filter(isReadOnly);
  return readOnly.find((tool) => Object.keys(exampleArguments(tool)).length === 0) ?? readOnly[0];
}

export async function runCheck(id: string): Promise<void> {
  const server = findServer(id);
  const request = server && readDraft(server.draft, hostInfo()).request;
  if (!server || !request?.tool || server.job) return;
  const abort = new AbortController();
  let run = startedRun(request);
  const show = (next: ProbeRun): void => {
    run = next;
    updateServer(id, { run, ...(run.status === 'running' ? {} : { job: undefined }) });
  };
  updateServer(id, { job: { name: 'run', abort }, listingError: undefined, run });
  try {
    const result = await call('probe.run', request, {
      signal: abort.signal,
      onEvent(event) {
        if ('frame' in event) return show(withFrames(run, [event.frame]));
        if ('unsaved' in event) return notify(new WorkbenchError(event.unsaved));
        show({ ...run, id: event.runId });
        save(id, request);
      },
    });
    show({ ...run, result, status: statusOf(result) });
  } catch (error) {
    show({ ...run, status: 'error', failure: toErrorReport(error) });
  }
}

export function stopJob(id: string): void {
  findServer(id)?.job?.abort.abort();
}

function save(id: string, request: ProbeRequest): void {
  const server = findServer(id);
  if (!server || server.demo) return;
  call('servers.save', { id, request, lastRunId: server.run?.id }).then(
    (saved) => updateServer(id, { saved: saved.request }),
    notify,
  );
}
