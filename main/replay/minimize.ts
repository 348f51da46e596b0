import type { Finding } from '../../shared/findings.ts';
import type { ReplayRequest, Script } from '../../shared/replay.ts';
import type { RunResult } from '../../shared/run-result.ts';
import type { Patience } from '../load/engine/call.ts';
import { dropNeedless } from '../load/fuzz/shrink.ts';
import { runPlan } from '../load/run-plan.ts';
import { sentMessages } from './messages.ts';
import { planFor } from './replay-job.ts';
import { ReplayScenario } from './replay-scenario.ts';
import { addLast } from './sessions.ts';

const MAX_TRIALS = 100;
const MAX_MINUTES = 10;
/** A trial takes a call for stuck after this many times the slowest reply, and this long at least. */
const QUICK = { factor: 3, leastMs: 1_000 };

export interface Minimized {
  /** Nothing if the failure did not come again. */
  script?: Script;
  trials: number;
  /** The limits were not reached. */
  complete: boolean;
}

export interface MinimizeOptions {
  signal: AbortSignal;
  onTrial?(trial: number, fewestMessages: number): void;
}

/** Takes messages away for as long as fresh processes fail as the run did. */
export async function minimize(
  request: ReplayRequest,
  failed: RunResult,
  options: MinimizeOptions,
): Promise<Minimized> {
  const wanted =
    failed.findings.find(({ severity }) => severity === 'error') ??
    failed.findings.find(({ kind }) => kind === 'slow');
  if (!wanted) return { trials: 0, complete: true };
  const search = new Search(request, failed, wanted, options);
  const quickMs = Math.max(QUICK.leastMs, QUICK.factor * failed.latency_ms.max);
  const hung = failed.errors.by_category.Timeout > 0;
  if (hung && quickMs < request.hangThresholdMs + request.gracePeriodMs) {
    const quick = await search.shrink({ hangThresholdMs: quickMs, gracePeriodMs: 0 });
    // A call that is only slow would pass for stuck, so the outcome must hold with the user's patience too.
    const confirmed = quick && (await search.confirm(quick));
    if (confirmed) return search.outcome(confirmed);
  }
  return search.outcome(await search.shrink(request));
}

interface Failure {
  /** Cut down to what was sent and asked. */
  script: Script;
  /** The messages that its findings point to. */
  suspects: number[];
}

class Search {
  readonly #request: ReplayRequest;
  readonly #failed: RunResult;
  readonly #wanted: Finding;
  readonly #options: MinimizeOptions;
  readonly #deadline = performance.now() + MAX_MINUTES * 60_000;
  #trials = 0;
  #fewest: number;

  constructor(request: ReplayRequest, failed: RunResult, wanted: Finding, options: MinimizeOptions) {
    this.#request = request;
    this.#failed = failed;
    this.#wanted = wanted;
    this.#options = options;
    this.#fewest = sentMessages(request.script).size;
  }

  outcome(script: Script | undefined): Minimized {
    return { script, trials: this.#trials, complete: this.#mayGoOn() };
  }

  async shrink(patience: Patience): Promise<Script | undefined> {
    const { script } = this.#request;
    let best = this.#mayGoOn() ? await this.#try(script, patience) : undefined;
    if (!best) return undefined;
    const fails = async (kept: readonly number[]): Promise<boolean | undefined> => {
      if (!this.#mayGoOn()) return undefined;
      const failure = await this.#try(only(script, kept), patience);
      best = failure ?? best;
      return failure !== undefined;
    };
    const { suspects } = best;
    if (suspects.length > 0 && suspects.length < sentMessages(best.script).size) await fails(suspects);
    // Most tools have no part in a failure, and one trial clears all the calls of such a tool.
    const groups = byOperation(best.script);
    if (groups.some((group) => group.length > 1)) await dropNeedless(groups, (kept) => fails(kept.flat()));
    await dropNeedless([...sentMessages(best.script).keys()], fails);
    return best.script;
  }

  async confirm(script: Script): Promise<Script | undefined> {
    return (await this.#try(script, this.#request))?.script;
  }

  #mayGoOn(): boolean {
    return this.#trials < MAX_TRIALS && performance.now() < this.#deadline && !this.#options.signal.aborted;
  }

  async #try(script: Script, patience: Patience): Promise<Failure | undefined> {
    this.#options.onTrial?.(this.#trials + 1, this.#fewest);
    this.#trials += 1;
    const request = { ...this.#request, script };
    const scenario = new ReplayScenario(request, patience);
    const identity = { id: this.#failed.run_id, startedAt: this.#failed.started_at };
    const result = await runPlan(planFor(request, identity, scenario), () => {}, this.#options.signal);
    const { player, asked } = scenario;
    if (!player || result.error || !result.findings.some((finding) => isSame(finding, this.#wanted)))
      return undefined;
    this.#fewest = player.sent.length;
    const blamed = result.findings
      .filter(({ kind }) => kind === this.#wanted.kind)
      .flatMap(({ evidence }) => evidence.calls ?? []);
    return {
      script: {
        ...only(script, player.sent),
        questions: script.questions.filter((question) => asked.has(question)),
      },
      suspects: blamed.flatMap((call) => player.messageOfCall.get(call) ?? []),
    };
  }
}

function byOperation(script: Script): number[][] {
  const groups = new Map<string, number[]>();
  for (const [index, { tool, method }] of sentMessages(script)) addLast(groups, tool ?? method, index);
  return [...groups.values()];
}

function only(script: Script, messages: readonly number[]): Script {
  const kept = new Set(messages);
  return { ...script, steps: script.steps.filter(({ message }) => kept.has(message)) };
}

/** A call also fails, or differs, once the call that prepared for it is taken away. So its words must be the same too. */
function isSame(finding: Finding, wanted: Finding): boolean {
  const { kind, tool, location, summary, evidence } = wanted;
  if (finding.kind !== kind || finding.tool !== tool) return false;
  if (kind === 'reply-differs') return finding.evidence.observations.includes(evidence.observations[0] ?? '');
  if (kind === 'call-failed') return errorWords(finding.summary) === errorWords(summary);
  const here = finding.location;
  return !location || !here || (here.file === location.file && here.line === location.line);
}

function errorWords(summary: string): string {
  return summary.slice(summary.indexOf(': ')).replace(/\d+/g, '');
}
