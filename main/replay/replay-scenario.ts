import { z } from 'zod';
import { isObject } from '../../shared/json.ts';
import { HANDSHAKE_VERSIONS } from '../../shared/protocol.ts';
import type { Question, ReplayRequest } from '../../shared/replay.ts';
import type { RunResult } from '../../shared/run-result.ts';
import { countOf, listOf } from '../../shared/wording.ts';
import type { Connection } from '../client/connection.ts';
import type { Patience } from '../load/engine/call.ts';
import type { Link } from '../load/engine/link.ts';
import { MAX_PROCESSES, StartupError } from '../load/engine/links.ts';
import type { LoadRun } from '../load/engine/load-run.ts';
import type { Scenario } from '../load/scenarios/scenario.ts';
import { Answers } from './answers.ts';
import { sentMessages } from './messages.ts';
import { Player, type Stage } from './player.ts';
import { Replacements } from './redacted.ts';

/** Up to this many messages, every call is on the timeline and the server is traced from the start. */
const SHORT_TRACE = 1_000;

/** Plays a script on the load engine. */
export class ReplayScenario implements Scenario {
  readonly type = 'replay';
  readonly summary = 'Plays a trace again.';
  readonly schema = z.unknown();
  readonly everyCallMustSucceed = true;
  readonly cancelsCalls = true;
  /** Of the measured run, once it has begun. */
  player: Player | undefined;
  readonly #request: ReplayRequest;
  readonly #patience: Patience;
  readonly #replacements: Replacements;
  readonly #answers = new Map<Connection, Answers>();

  constructor(request: ReplayRequest, patience: Patience = request) {
    this.#request = request;
    this.#patience = patience;
    this.#replacements = new Replacements(request.replacements);
  }

  /** The recorded questions that the server asked again. */
  get asked(): Set<Question> {
    return new Set([...this.#answers.values()].flatMap(({ used }) => [...used]));
  }

  patience(): Patience {
    return this.#patience;
  }

  describe(): ReturnType<Scenario['describe']> {
    return {};
  }

  onConnect(connection: Connection): void {
    const { greeting, questions } = this.#request.script;
    if (isObject(greeting?.capabilities)) connection.capabilities = greeting.capabilities;
    this.#answers.set(connection, new Answers(connection, questions, this.#replacements));
  }

  async run(_settings: unknown, run: LoadRun): Promise<void> {
    const { script } = this.#request;
    const { notes } = run.report;
    notes.push(...script.notes);
    const messages = [...sentMessages(script).values()];
    const sessions = [...new Set(messages.map(({ session }) => session))];
    const links = await this.#open(run, Math.min(sessions.length, MAX_PROCESSES));
    if (links.length < sessions.length)
      notes.push(
        `The trace has ${countOf(sessions.length, 'session')}, which were played on ${links.length}.`,
      );
    if (messages.length <= SHORT_TRACE) {
      run.recorder.log.keepAll = true;
      await Promise.all(
        [...new Set(links.map(({ server }) => server.process))].map((process) => process?.arm()),
      );
    }
    const stages = new Map<number, Stage>();
    for (const [index, session] of sessions.entries()) {
      const link = links[index % links.length] as Link;
      const answers = this.#answers.get(link.session.connection) as Answers;
      if (index < links.length) answers.session = session;
      stages.set(session, { link, answers });
    }

    const player = new Player(run, this.#request, this.#replacements);
    this.player ??= player;
    await player.play((session) => stages.get(session) as Stage);
    if (player.skipped.size > 0)
      notes.push(
        `Left out, as the server's revision of MCP has no such method: ${listOf([...player.skipped])}.`,
      );
    const left = messages.filter(({ method }) => !player.skipped.has(method)).length - player.sent.length;
    if (player.stopped && left > 0)
      notes.push(`The replay ended there, with ${countOf(left, 'message')} not sent.`);
  }

  verdict({ throughput, errors, divergence_count }: Omit<RunResult, 'summary'>): string {
    const cancelled = errors.by_category.Cancelled;
    return `No hang: ${listOf([
      `the server answered ${countOf(throughput.successful_requests, 'call')}`,
      ...(cancelled > 0 ? [`the client cancelled ${cancelled} as recorded`] : []),
      ...(divergence_count ? [] : ['no reply differs']),
    ])}.`;
  }

  /** In the recorded revision if the server speaks it, since it may hang only there. */
  async #open(run: LoadRun, count: number): Promise<Link[]> {
    const recorded = this.#request.script.greeting?.protocolVersion;
    const protocol = HANDSHAKE_VERSIONS.find((version) => version === recorded);
    if (!protocol || run.target.protocol !== 'auto') return run.links.openMany(count);
    return run.links.openMany(count, { protocol }).catch((error: unknown) => {
      const refused =
        error instanceof StartupError && error.code === 'handshake-failed' && error.findings.length === 0;
      if (refused) return run.links.openMany(count);
      throw error;
    });
  }
}
