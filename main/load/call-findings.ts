import type { Finding } from '../../shared/findings.ts';
import type { ProbeRequest, Tool } from '../../shared/jobs.ts';
import { countOf, formatMs } from '../../shared/wording.ts';
import type { Silence } from '../diagnose/liveness.ts';
import { BUSY_CPU_PCT } from '../diagnose/resource-monitor.ts';
import type { WatchedServer } from '../diagnose/watched-server.ts';
import type { Call } from './call-batch.ts';

const REPLY_CHARS = 300;
const MAX_DISTINCT_REPLIES = 5;

export interface Probed {
  request: ProbeRequest;
  server: WatchedServer;
  tool: Tool;
  calls: readonly Call[];
}

/** The calls that were answered with an error. */
export function failureFindings({ request, server, tool, calls }: Probed): Finding[] {
  const failed = calls.filter(({ outcome }) => outcome === 'error');
  if (failed.length === 0) return [];
  const replies = [...new Set(failed.map(({ reply }) => reply || '(no message)'))]
    .slice(0, MAX_DISTINCT_REPLIES)
    .map((reply) => server.redactor.excerpt(reply, REPLY_CHARS).replace(/\s+/g, ' '));
  return [
    {
      kind: 'call-failed',
      severity: 'error',
      tool: server.redactor.name(tool.name),
      summary: `${countOf(failed.length, 'call')} failed: ${replies[0]}`,
      hint: server.redactor.code(hintForFailure(failed.length === calls.length, tool, request)),
      evidence: {
        observations: replies.slice(1).map((reply) => `Another error: ${reply}`),
        calls: failed.map(({ index }) => index),
        stderr: server.process?.log.tail() || undefined,
      },
    },
  ];
}

function hintForFailure(allFailed: boolean, { inputSchema }: Tool, { args }: ProbeRequest): string {
  if (!allFailed)
    return 'The same call also succeeded. If --concurrent 1 passes, look for state that overlapping calls share.';
  const required: unknown[] = Array.isArray(inputSchema?.required) ? inputSchema.required : [];
  const missing = required.filter((name) => typeof name === 'string' && !Object.hasOwn(args, name));
  if (missing.length === 0)
    return "No call got far enough to show a hang. Check --args against the tool's input schema.";
  const example = { ...Object.fromEntries(missing.map((name) => [name, '…'])) };
  return `The tool requires ${missing.join(', ')}. Pass its arguments as JSON: --args '${JSON.stringify(example)}'.`;
}

/** The calls that came back late, and a server that answered nothing meanwhile. */
export function slownessFindings({ request, server, tool, calls }: Probed, { from, to }: Silence): Finding[] {
  const slow = calls.filter(({ outcome }) => outcome === 'slow');
  const slowest = slow.reduce((most, { startedAt, endedAt = 0 }) => Math.max(most, endedAt - startedAt), 0);
  const cpuPct = server.process?.resources.cpuPct(from, to);
  const blocked = to - from >= request.hangThresholdMs / 2 && cpuPct !== undefined && cpuPct < BUSY_CPU_PCT;
  const common = { severity: 'warning', tool: server.redactor.name(tool.name) } as const;
  const findings: Finding[] = [];
  if (blocked) {
    findings.push({
      kind: 'event-loop-blocked',
      ...common,
      summary: `The server answered nothing for ${formatMs(to - from)} and then recovered, so it runs one call at a time.`,
      hint: 'A blocking call holds the event loop. Use its async form or a thread. A shorter --hang-threshold with --grace-period 0s shows the line.',
      evidence: { observations: [`The server's processes used ${Math.round(cpuPct)}% of a core meanwhile.`] },
    });
  }
  if (slow.length > 0) {
    findings.push({
      kind: 'slow',
      ...common,
      summary: `${countOf(slow.length, 'call')} took longer than ${formatMs(request.hangThresholdMs)}, the slowest ${formatMs(slowest)}.`,
      hint: 'If that is expected, send progress notifications or raise --hang-threshold. To see where the time goes, use --grace-period 0s.',
      evidence: { observations: [], calls: slow.map(({ index }) => index) },
    });
  }
  return findings;
}
