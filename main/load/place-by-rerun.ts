import type { Finding } from '../../shared/findings.ts';
import { hangFindings } from '../diagnose/hang-findings.ts';
import type { Servers } from '../diagnose/servers.ts';
import { observeStall } from '../diagnose/stall.ts';
import { settleWithin } from '../settle-within.ts';
import { callAtOnce } from './call-batch.ts';
import type { Probed } from './call-findings.ts';

const MAX_WAIT_MS = 1_000;

/** Repeats the calls on a fresh process with full tracing, to place a stuck handler that the first run could not. */
export async function placeByRerun(finding: Finding, probed: Probed, servers: Servers): Promise<Finding> {
  const { request, tool } = probed;
  await probed.server.stop('stuck');
  const server = await servers.launch(request.target, {
    traceEverything: true,
    onStderr: undefined,
    onUsage: undefined,
  });
  const opening = server.open(request.target.protocol).catch(() => undefined);
  const session = (await settleWithin(request.target.startupTimeoutMs, opening))?.session;
  if (!session) return finding;

  await server.process?.arm();
  const rerun = await callAtOnce(session, session.prepareToolCall(tool, request.args), {
    count: request.concurrent,
    patience: { hangThresholdMs: Math.min(request.hangThresholdMs, MAX_WAIT_MS), gracePeriodMs: 0 },
  });
  const calls = rerun.filter(({ category }) => category === 'Timeout');
  if (calls.length === 0) return finding;
  const stall = await observeStall(server, true);
  const findings = await hangFindings({ stall, calls, tool: finding.tool }, server.redactor);
  const placed = findings.find(({ location }) => location);
  if (!placed) return finding;
  const observations = [...finding.evidence.observations, 'The place comes from a rerun with full tracing.'];
  const { source, stacks } = placed.evidence;
  return {
    ...finding,
    hint: placed.hint,
    location: placed.location,
    evidence: { ...finding.evidence, observations, source, stacks },
  };
}
