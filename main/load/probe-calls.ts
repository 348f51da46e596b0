import { WorkbenchError } from '../../shared/errors.ts';
import type { Finding } from '../../shared/findings.ts';
import type { ProbeRequest, Tool } from '../../shared/jobs.ts';
import type { Session } from '../client/session.ts';
import { hangFindings } from '../diagnose/hang-findings.ts';
import { Liveness } from '../diagnose/liveness.ts';
import type { Servers } from '../diagnose/servers.ts';
import { observeStall } from '../diagnose/stall.ts';
import type { Timeline } from '../diagnose/timeline.ts';
import type { WatchedServer } from '../diagnose/watched-server.ts';
import { noiseFindings } from '../diagnose/wire-findings.ts';
import { type Call, callAtOnce } from './call-batch.ts';
import { failureFindings, type Probed, slownessFindings } from './call-findings.ts';
import { placeByRerun } from './place-by-rerun.ts';

const REPLY_CHARS = 500;

export interface Probe {
  request: ProbeRequest;
  server: WatchedServer;
  session: Session;
  tool: Tool;
  timeline: Timeline;
}

export interface ProbeCalls extends Probed {
  liveness: Liveness;
}

/** Makes the overlapping calls, with liveness requests beside them once they stall. */
export async function makeCalls({ request, server, session, tool, timeline }: Probe): Promise<ProbeCalls> {
  const onChange = ({ index, requestId, startedAt, endedAt, outcome, category, reply }: Call): void =>
    timeline.call({
      index,
      request_id: requestId,
      tool: server.redactor.name(tool.name),
      start_ms: timeline.at(startedAt),
      end_ms: endedAt && timeline.at(endedAt),
      outcome,
      category,
      reply: reply && server.redactor.excerpt(reply, REPLY_CHARS),
    });
  const liveness = new Liveness(session, timeline);
  const prepared = session.prepareToolCall(tool, request.args);
  await server.process?.arm();
  timeline.enter('calling');
  liveness.start();
  const calls = await callAtOnce(session, prepared, {
    count: request.concurrent,
    patience: request,
    onChange,
  });
  liveness.stop();

  const disconnected = calls.filter(({ category }) => category === 'Disconnected');
  if (disconnected.length > 0 && (await server.process?.child.exitSoon())) {
    for (const call of disconnected) {
      call.blameCrash();
      onChange(call);
    }
  }
  return { request, server, tool, calls, liveness };
}

/** Explains every call that did not succeed. Errors come first. */
export async function explainCalls(probed: ProbeCalls, servers: Servers): Promise<Finding[]> {
  const { server, calls, liveness } = probed;
  const overLimit = calls.find(({ failure }) => failure?.cause instanceof WorkbenchError)?.failure?.cause;
  if (overLimit instanceof WorkbenchError) {
    throw new WorkbenchError({
      ...overLimit,
      message: overLimit.message,
      stderr: server.process?.log.tail(),
    });
  }
  const others = [
    ...failureFindings(probed),
    ...slownessFindings(probed, liveness.longestSilence),
    ...noiseFindings(server),
  ];
  const stuck = calls.filter(({ outcome }) => outcome === 'deadlock');
  if (stuck.length === 0) return others;

  const stall = await observeStall(server, await liveness.isAnswering());
  const tool = server.redactor.name(probed.tool.name);
  const hangs = await hangFindings({ stall, calls: stuck, tool }, server.redactor);
  const [only] = hangs;
  const needsRerun =
    stall.incomplete && hangs.length === 1 && only?.kind === 'handler-stuck' && !only.location;
  return [...(needsRerun ? [await placeByRerun(only, probed, servers)] : hangs), ...others];
}
