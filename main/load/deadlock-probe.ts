import type { ErrorReport } from '../../shared/error-report.ts';
import { INTERRUPTED, toErrorReport } from '../../shared/errors.ts';
import type { Finding } from '../../shared/findings.ts';
import type { Job } from '../../shared/jobs.ts';
import type { RunResult } from '../../shared/run-result.ts';
import { describeServer } from '../diagnose/describe-server.ts';
import { Servers } from '../diagnose/servers.ts';
import { startServer } from '../diagnose/start-server.ts';
import { Timeline } from '../diagnose/timeline.ts';
import { Redactor } from '../redaction/redactor.ts';
import { findTool } from './find-tool.ts';
import { explainCalls, makeCalls } from './probe-calls.ts';
import { probeResult } from './probe-result.ts';
import { StderrFile } from './stderr-file.ts';

/** Overlapping calls to one tool, as a server's first calls, and a diagnosis of any that hang. */
export const deadlockProbe: Job<'deadlock-probe'> = async ({ run, ...request }, emit, signal) => {
  const redactor = Redactor.for(request.target, request.args);
  const timeline = new Timeline(emit);
  const stderrFile = run.stderrFile ? new StderrFile(run.stderrFile) : undefined;
  const servers = new Servers(
    {
      redactor,
      onStderr: (text) => {
        timeline.stderr(text);
        stderrFile?.write(text);
      },
      onUsage: (usage, previous) => timeline.usage(usage, previous),
    },
    signal,
  );

  let server = describeServer(request.target, redactor);
  let usage: RunResult['process'] | undefined;
  let findings: Finding[] = [];
  let error: ErrorReport | undefined;
  try {
    const startup = await startServer(servers, request.target);
    findings = startup.findings;
    if (startup.ready) {
      const { process } = startup.server;
      server = describeServer(request.target, redactor, {
        greeting: startup.session.greeting,
        pid: process?.child.pid,
      });
      const tool = findTool(request.tool, startup.tools, redactor);
      const probed = await makeCalls({ ...startup, request, tool, timeline });
      timeline.enter('diagnosing');
      await process?.resources.sample();
      usage = process?.resources.summary();
      if (!signal.aborted) findings = [...(await explainCalls(probed, servers)), ...findings];
    } else if (!findings.some(({ location }) => location)) {
      error = startup.error;
    }
  } catch (thrown) {
    error = toErrorReport(thrown);
  }
  // What is seen of a server while it is being stopped says nothing about the server.
  if (signal.aborted) [error, findings] = [INTERRUPTED, []];

  timeline.enter('stopping');
  const calls = timeline.calls();
  await servers.stopAll(calls.some(({ outcome }) => outcome === 'deadlock') ? 'stuck' : 'sound');
  await stderrFile?.close();
  timeline.finish();
  return probeResult({ run, durationMs: timeline.at(), request, server, usage, calls, findings, error });
};
