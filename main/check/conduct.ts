import { setMaxListeners } from 'node:events';
import pLimit from 'p-limit';
import type { CheckRequest, ExperimentReport } from '../../shared/check.ts';
import { WorkbenchError } from '../../shared/errors.ts';
import type { LoadRun } from '../load/engine/load-run.ts';
import { chooseTools } from './choose-tools.ts';
import { reportCoverage } from './coverage.ts';
import type { Experiment } from './experiments/experiment.ts';
import { firstCall } from './experiments/first-call.ts';
import { EXPERIMENTS } from './experiments/index.ts';
import type { Findings } from './findings.ts';
import { Investigator } from './investigator.ts';
import { type Bench, Lab } from './lab.ts';
import { Rigs } from './rigs.ts';
import type { Room } from './trial.ts';

const EXPERIMENTS_AT_ONCE = 3;
const ROOM = {
  ms: 2_500,
  msInTurn: 1_500,
  msPerTool: 30,
  mostMs: 7_000,
  callsPerTool: 150,
  mostCalls: 6_000,
};
const ROOM_FOR_A_RERUN: Room = { ms: 6_000, calls: 1_500 };
/** For a server that the check did not start. */
const GENTLE = { calls: 20, rerunCalls: 40, requests: 250, withReruns: 350 };

/** Starts the server, calls each tool once, and then runs the other experiments side by side. */
export async function conduct(
  request: CheckRequest,
  run: LoadRun,
  findings: Findings,
  reports: ExperimentReport[],
): Promise<void> {
  const first = await run.links.open();
  run.links.handOver(first);
  setMaxListeners(0, run.signal);
  const chosen = chooseTools(request, first);
  const rigs = new Rigs(run, first);
  const gentle = !rigs.restartable;
  const setup = { run, rigs, signal: run.signal, requestLimit: gentle ? GENTLE.requests : Infinity };
  const investigator = gentle
    ? new Investigator(
        { ...setup, requestLimit: GENTLE.withReruns },
        { ...ROOM_FOR_A_RERUN, calls: GENTLE.rerunCalls },
        EXPERIMENTS,
        findings,
      )
    : new Investigator(setup, ROOM_FOR_A_RERUN, EXPERIMENTS, findings);
  const room = {
    ms: Math.min((rigs.sideBySide ? ROOM.ms : ROOM.msInTurn) + ROOM.msPerTool * chosen.length, ROOM.mostMs),
    calls: gentle ? GENTLE.calls : Math.min(ROOM.callsPerTool * Math.max(1, chosen.length), ROOM.mostCalls),
  };
  const bench: Bench = { ...setup, request, first, chosen, room, findings, investigator };

  const perform = async (experiment: Experiment): Promise<void> => {
    const report = reports.find(({ name }) => name === experiment.name);
    if (!report || run.signal.aborted) return;
    const lab = new Lab(bench, report);
    await investigator.settled();
    if (investigator.gaveUp) return lab.skip(investigator.gaveUp);
    if (rigs.requestsSent >= setup.requestLimit)
      return lab.skip('a server at a URL gets only so many requests');
    report.status = 'running';
    await experiment.run(lab).catch((error: unknown) => {
      // What has been found is worth more than the news that the server no longer starts.
      if (!(error instanceof WorkbenchError && findings.hasError)) throw error;
      lab.skip('the server could not be reached again');
    });
    if (findings.finders.has(experiment.name)) report.status = 'found';
    else if (report.status === 'running' && !run.signal.aborted) report.status = 'passed';
  };
  try {
    await perform(firstCall);
    const limit = pLimit(rigs.sideBySide ? EXPERIMENTS_AT_ONCE : 1);
    const readers = EXPERIMENTS.filter((experiment) => experiment !== firstCall && !experiment.writes);
    await limit.map(readers, perform);
    for (const experiment of EXPERIMENTS) if (experiment.writes) await perform(experiment);
  } finally {
    findings.finish();
    for (const report of reports) if (findings.finders.has(report.name)) report.status = 'found';
    reportCoverage(bench, reports);
  }
}
