import type { ErrorReport } from '../../shared/error-report.ts';
import { toErrorReport } from '../../shared/errors.ts';
import { explainsStart } from '../diagnose/start-attempt.ts';
import { StartupError } from './engine/links.ts';
import type { LoadRun } from './engine/load-run.ts';
import type { Plan } from './verdict/result.ts';

/** Runs a scenario and then diagnoses what is stuck. It returns why the run could not go on, if it could not. */
export async function play(run: LoadRun, { scenario, settings }: Plan): Promise<ErrorReport | undefined> {
  try {
    await scenario.run(settings, run).finally(() => {
      run.watchdog.cancelAll();
      run.watchdog.stop();
      return run.series.stop();
    });
    const { overLimit } = run.recorder.log;
    if (overLimit)
      return { ...toErrorReport(overLimit), stderr: run.links.first?.server.process?.log.tail() };
    // Only now, since taking stacks pauses the server.
    run.timeline.enter('diagnosing');
    await run.links.diagnoseRest();
    return undefined;
  } catch (thrown) {
    if (!(thrown instanceof StartupError)) return toErrorReport(thrown);
    run.report.findings.push(...thrown.findings);
    return thrown.findings.some(explainsStart) ? undefined : toErrorReport(thrown);
  }
}
