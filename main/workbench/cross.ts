import { joinCommand } from '../../shared/command-line.ts';
import { CROSS_CONCURRENT, type CrossResult, type CrossScenario } from '../../shared/comparison.ts';
import { PROBE_DEFAULTS } from '../../shared/defaults.ts';
import type { LoadRequest } from '../../shared/jobs.ts';
import type { RunResult } from '../../shared/run-result.ts';
import { statusOf } from '../../shared/runs.ts';
import { type TargetInput, targetSchema } from '../../shared/target.ts';
import { countOf } from '../../shared/wording.ts';
import { redactRequest } from '../redaction/redact-request.ts';
import { validate } from './validate.ts';
import type { RunOptions, Workbench } from './workbench.ts';

export interface CrossRequest {
  targets: TargetInput[];
  scenario: CrossScenario;
  tool: string;
  args: Record<string, unknown>;
  concurrent?: number;
  /** Of a sustained load. */
  durationMs: number;
}

/** Puts the same load on each server, one after another so that none takes CPU from the rest. */
export async function cross(
  workbench: Workbench,
  request: CrossRequest,
  options: RunOptions,
): Promise<CrossResult> {
  const { scenario: name, tool, args, concurrent = CROSS_CONCURRENT[name], durationMs } = request;
  const targets = request.targets.map((target) => validate(targetSchema, target));
  const sustained = name === 'sustained';
  const timing = sustained
    ? { duration: `${durationMs}ms` }
    : {
        hang_threshold: `${PROBE_DEFAULTS.hangThresholdMs}ms`,
        grace_period: `${PROBE_DEFAULTS.gracePeriodMs}ms`,
      };
  const servers: CrossResult['servers'] = [];
  for (const target of targets) {
    const load: LoadRequest = { target, scenario: { type: name, tool, args, concurrent, ...timing } };
    const result = options.signal?.aborted ? undefined : await workbench.run(load, options);
    servers.push(rowOf(load, result));
  }
  return {
    schema_version: 1,
    passed: servers.every(({ status }) => status === 'passed'),
    summary: summarize(servers),
    scenario: { name, tool, concurrent, duration_secs: sustained ? durationMs / 1_000 : undefined },
    servers,
  };
}

function rowOf(load: LoadRequest, result: RunResult | undefined): CrossResult['servers'][number] {
  const { command, url = '' } = redactRequest(load).target;
  return {
    server: command ? joinCommand(command) : url,
    status: result ? statusOf(result) : 'skipped',
    result,
  };
}

function summarize(servers: CrossResult['servers']): string {
  const count = (...statuses: string[]): number =>
    servers.filter(({ status }) => statuses.includes(status)).length;
  const unfinished = count('interrupted', 'skipped');
  const passed = `${count('passed')} of ${countOf(servers.length, 'server')} passed`;
  return unfinished > 0 ? `${passed}, and ${unfinished} did not finish.` : `${passed}.`;
}
