import { z } from 'zod';
import type { Finding } from '../../../shared/findings.ts';
import type { JsonObject } from '../../../shared/json.ts';
import { HANDSHAKE_VERSIONS, STATELESS_VERSION } from '../../../shared/protocol.ts';
import { countOf, formatMs } from '../../../shared/wording.ts';
import { StartupError } from '../engine/links.ts';
import type { LoadRun } from '../engine/load-run.ts';
import { Tally } from '../engine/tally.ts';
import { toolFields } from '../workload/settings.ts';
import { fixedToolCall } from '../workload/step.ts';
import { defineScenario } from './scenario.ts';

const VERSIONS = [...HANDSHAKE_VERSIONS, STATELESS_VERSION] as const;
const MAX_CALLS = 100_000;

type Version = (typeof VERSIONS)[number];

interface Trial {
  version: Version;
  negotiated?: string;
  /** Why there was no session. */
  failure?: StartupError;
  tally: Tally;
}

export const versionMatrix = defineScenario({
  type: 'version_matrix',
  summary: 'Calls a tool under each protocol revision, and shows which the server speaks.',
  schema: z.strictObject({
    ...toolFields,
    versions: z
      .array(z.enum(VERSIONS))
      .min(1)
      .optional()
      .describe('The revisions that the server must speak. By default all are tried and none is required.'),
    calls_per_version: z.int().min(1).max(MAX_CALLS).default(10).describe('The calls in series under each.'),
  }),
  describe: ({ tool }) => ({ tool }),
  async run(settings, run) {
    const trials: Trial[] = [];
    for (const version of VERSIONS.filter((each) => settings.versions?.includes(each) ?? true).reverse()) {
      const trial = await tryVersion(run, version, settings);
      // A server that cannot start at all has nothing to say about revisions.
      if (trials.length === 0 && trial.failure && !isRefusal(trial.failure)) throw trial.failure;
      trials.unshift(trial);
      if (run.signal.aborted) break;
    }
    const required = settings.versions !== undefined;
    if (!required && trials.every(({ failure }) => failure)) throw trials.at(-1)?.failure;
    report(run, trials);
    if (run.signal.aborted) return;
    const someWork = trials.some(({ tally }) => tally.successes > 0);
    run.report.findings.push(...trials.flatMap((trial) => findingsFor(trial, required, someWork)));
  },
  verdict: ({ details, throughput }) =>
    `The server speaks ${[details.supported_versions].flat().join(', ')}, and answered ${countOf(throughput.successful_requests, 'call')}.`,
});

async function tryVersion(
  run: LoadRun,
  version: Version,
  settings: { tool: string; args: JsonObject; calls_per_version: number },
): Promise<Trial> {
  const tally = new Tally();
  // Detection asks for the stateless revision first, and copes with the old servers that ignore that or die of it.
  const link = await run.links
    .open({ protocol: version === STATELESS_VERSION ? 'auto' : version })
    .catch((error: unknown) => (error instanceof StartupError ? error : Promise.reject(error)));
  if (link instanceof StartupError) return { version, failure: link, tally };

  const request = await fixedToolCall(run, link, settings);
  while (
    request &&
    tally.total < settings.calls_per_version &&
    link.stuck.length === 0 &&
    !run.signal.aborted
  ) {
    const { category, startedAt, endedAt } = await run.call(link, request);
    tally.add(!category, category ? 0 : Math.ceil((endedAt - startedAt) * 1_000));
  }
  await run.links.close(link);
  return { version, negotiated: link.session.greeting.version, tally };
}

function isRefusal({ code }: StartupError): boolean {
  return code === 'handshake-failed';
}

function findingsFor(
  { version, negotiated, failure, tally }: Trial,
  required: boolean,
  someWork: boolean,
): Finding[] {
  const unsupported = (summary: string, hint: string): Finding[] => [
    {
      kind: 'version-unsupported',
      severity: 'error',
      summary,
      hint,
      evidence: { observations: failure ? [failure.message] : [], stderr: failure?.stderr },
    },
  ];
  if (failure && !isRefusal(failure)) {
    return [
      ...unsupported(
        `The server died or fell silent when it was asked for ${version}.`,
        'Answer a revision that the server lacks with one that it has.',
      ),
      ...failure.findings,
    ];
  }
  if (negotiated === version && tally.successes === 0 && someWork) {
    return unsupported(
      `The server agreed to ${version}, and then no call succeeded under it.`,
      'Calls succeed under another revision. Mend them under this one, or stop agreeing to it.',
    );
  }
  if (negotiated === version || !required) return [];
  return unsupported(
    `The server ${negotiated ? `offers ${negotiated} in place of` : 'refuses'} ${version}.`,
    "Update the server's SDK, or take the revision out of versions.",
  );
}

function report({ report }: LoadRun, trials: readonly Trial[]): void {
  const spoken = trials.flatMap(({ negotiated, tally }) =>
    negotiated && tally.successes > 0 ? negotiated : [],
  );
  report.details.supported_versions = [...new Set(spoken)].sort();
  report.details.versions = trials.map(({ version, negotiated, tally }) => ({
    version,
    negotiated: negotiated ?? null,
    ...tally.summary(),
  }));
  report.tables.push({
    title: 'Protocol revisions',
    columns: ['Asked for', 'Negotiated', 'Calls', 'Failed', 'p50', 'p99'],
    rows: trials.map(({ version, negotiated, tally }) => {
      const { count, p50, p99 } = tally.latency();
      const latencies = [p50, p99].map((ms) => (count > 0 ? formatMs(ms) : '-'));
      return [version, negotiated ?? 'none', tally.total, tally.total - tally.successes, ...latencies];
    }),
  });
}
