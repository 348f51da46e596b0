import type { Finding } from '../../shared/findings.ts';
import type { Incident } from './incident.ts';
import type { Trial } from './trial.ts';

const PYTHON_SDK_RACE = /anyio\.(?:Broken|Closed)ResourceError|Request already responded to/;
const HINT =
  'Version 1 of the Python SDK does this when a cancellation arrives just as the reply is written, so it may be no fault of your code. A tool that blocks the event loop makes it likely: make it async, or run it in a thread.';

/**
 * Every server on version 1 of the Python SDK can lose its session to a cancellation. Its author cannot mend that,
 * so it is a warning, and no reruns are spent on it.
 */
export async function cancelRaceFinding(trial: Trial, { rig }: Incident): Promise<Finding | undefined> {
  if (rig.cancelled.size === 0) return undefined;
  const { process, target } = rig.link.server;
  const served = await serves(trial, rig.link);
  // On stdio it dies only once a further line has ended its read.
  const exit = served ? undefined : await process?.child.exitSoon();
  const stderr = process?.log.tail() || undefined;
  const common = { severity: 'warning', trigger: 'after-cancel', hint: HINT } as const;
  if (exit && PYTHON_SDK_RACE.test(process?.log.raw() ?? '')) {
    const summary = 'The server died inside its SDK when a call was cancelled.';
    return { ...common, kind: 'crashed', summary, evidence: { observations: [], stderr, exit } };
  }
  if (exit || !target.url || served) return undefined;
  const other = await trial.within(trial.join());
  if (!other || !(await serves(trial, other.link))) return undefined;
  const summary = 'A session stopped serving requests when a call was cancelled.';
  return {
    ...common,
    kind: 'call-failed',
    summary,
    evidence: { observations: ['A new session was served.'], stderr },
  };
}

async function serves(trial: Trial, { session }: Trial['link']): Promise<boolean> {
  return (await trial.within(session.listTools())) !== undefined;
}
