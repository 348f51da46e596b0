import type { Finding } from '../../../shared/findings.ts';
import type { Target } from '../../../shared/target.ts';
import { countOf } from '../../../shared/wording.ts';
import type { Link } from '../engine/link.ts';
import { StartupError } from '../engine/links.ts';
import type { LoadRun } from '../engine/load-run.ts';
import { type Failure, present, replyFinding } from './failures.ts';
import type { Input } from './input.ts';
import { type FuzzSettings, planInputs } from './plan.ts';
import { Reruns } from './reruns.ts';
import { isFault, Scoreboard } from './scoreboard.ts';
import { shrink } from './shrink.ts';
import { checkAftermath, endsSession, type Trial, tryInput } from './trial.ts';

/** Each costs a restart, and a hang the whole wait too, so a payload is then sent no more. */
const ENOUGH = { crashed: 10, hung: 1 };

export async function fuzz(run: LoadRun, settings: FuzzSettings): Promise<void> {
  const first = await run.links.open();
  const inputs = planInputs(run, first, settings);
  const campaign = new Campaign(run, first);
  try {
    await first.server.process?.arm();
    for (let left = settings.iterations; left > 0 && !run.signal.aborted; left--) {
      await campaign.send(inputs.next().value, left === 1);
    }
  } catch (error) {
    if (!(error instanceof StartupError) || run.recorder.totals().errors.total === 0) throw error;
    run.report.notes.push(`The run ended early, as the server did not come back. ${error.message}`);
  } finally {
    run.report.details.seed = settings.seed;
    campaign.report();
  }
}

/** Sends inputs to a server, and replaces the server whenever one of them ends it. */
class Campaign {
  readonly #run: LoadRun;
  readonly #first: Link;
  readonly #protocol: Target['protocol'];
  readonly #scores: Scoreboard;
  readonly #reruns: Reruns;
  readonly #failures = new Map<string, Failure>();
  #link: Link | undefined;
  /** All that the present server has been sent. */
  #history: Input[] = [];
  #skipped = 0;

  constructor(run: LoadRun, first: Link) {
    this.#run = run;
    this.#first = this.#link = first;
    this.#protocol = first.session.greeting.version as Target['protocol'];
    this.#scores = new Scoreboard(run);
    this.#reruns = new Reruns(run, this.#protocol);
  }

  async send(input: Input, isLast: boolean): Promise<void> {
    const times = (fate: keyof typeof ENOUGH): number => this.#scores.timesOf(input.payload, fate);
    if (times('hung') >= ENOUGH.hung || times('crashed') >= ENOUGH.crashed) {
      this.#skipped += 1;
      return;
    }
    const link = this.#link ?? (await this.#restart());
    const { hangThresholdMs, gracePeriodMs } = this.#run.recorder.patience;
    const trial = await tryInput(link, input, hangThresholdMs + gracePeriodMs);
    if (isLast && !isFault(trial.fate) && !link.session.connection.closedBy) {
      trial.fate = (await checkAftermath(link, hangThresholdMs + gracePeriodMs)) ?? trial.fate;
    }
    if (this.#run.signal.aborted) return;
    this.#history.push(input);
    this.#scores.add(input, trial);

    if (endsSession(trial.fate)) return this.#explainLoss(link, input, trial);
    const key = `${trial.fate} ${input.payload}`;
    if (isFault(trial.fate) && !this.#failures.has(key)) {
      const finding = replyFinding(input, trial, this.#scores.sent, this.#run.redactor);
      const shrunk = { inputs: [input], confirmed: true, minimal: true };
      this.#failures.set(key, { fate: trial.fate, finding, shrunk });
    }
    if (trial.fate === 'dropped' || link.session.connection.closedBy) await this.#close(link);
  }

  report(): void {
    const { report, redactor } = this.#run;
    const failures = [...this.#failures.values()]
      .sort((a, b) => Number(endsSession(b.fate)) - Number(endsSession(a.fate)))
      .map((each) => present(each, this.#first.session, redactor));
    report.findings.push(...failures.map(({ finding }) => finding));
    report.details.failures = failures.map(({ detail }) => detail);
    this.#scores.report();
    if (this.#skipped === 0) return;
    report.notes.push(
      `Skipped ${countOf(this.#skipped, 'input')} of payloads that had already hung the server or kept crashing it.`,
    );
  }

  async #restart(): Promise<Link> {
    this.#link = await this.#run.links.open({ protocol: this.#protocol });
    await this.#link.server.process?.arm();
    return this.#link;
  }

  /** Gives the diagnosis of its stuck call, which is kept back until it has an input to go with it. */
  async #close(link: Link): Promise<Finding | undefined> {
    const { links, report } = this.#run;
    const known = report.findings.length;
    this.#link = undefined;
    this.#history = [];
    await links.close(link);
    const at = report.findings.findIndex(({ severity }, index) => index >= known && severity === 'error');
    return at < 0 ? undefined : report.findings.splice(at, 1)[0];
  }

  async #explainLoss(link: Link, input: Input, { fate, requestId }: Trial): Promise<void> {
    const history = this.#history;
    const index = this.#scores.sent;
    link.stuck.push({ index, requestId, tool: input.tool && this.#run.redactor.name(input.tool) });
    const finding = await this.#close(link);
    if (!finding) return;
    // One line that several payloads reach is one fault.
    const key = `${fate} ${finding.location ? JSON.stringify(finding.location) : input.payload}`;
    const known = this.#failures.get(key);
    if (known) known.finding.evidence.calls?.push(index);
    else
      this.#failures.set(key, { fate, finding, shrunk: await shrink(history, this.#reruns.failsAs(fate)) });
  }
}
