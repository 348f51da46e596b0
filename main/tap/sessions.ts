import type { Finding } from '../../shared/findings.ts';
import { isObject } from '../../shared/json.ts';
import type { TapRequest } from '../../shared/tap.ts';
import type { Target } from '../../shared/target.ts';
import type { Timeline } from '../diagnose/timeline.ts';
import { wireFindings } from '../diagnose/wire-findings.ts';
import type { Redactor } from '../redaction/redactor.ts';
import { Conversation, type ConversationListener } from './conversation.ts';
import { diagnoseCalls, type TappedServer } from './diagnose-calls.ts';
import { FindingBook } from './finding-book.ts';
import { HangWatch } from './hang-watch.ts';
import { Ledger } from './ledger.ts';
import { ResultChecks } from './result-checks.ts';
import type { Ending, SeenCall } from './seen-call.ts';
import { badClientMessage, DIES_ON_DISCOVER } from './seen-faults.ts';
import type { TappedProcess } from './tapped-process.ts';

const MAX_OPEN = 200;
const READ_WIRE_EVERY_MS = 1_000;
const CRASH_SEEN_MS = 1_000;
const QUOTE_CHARS = 160;

/** Every session of a run, and all that is found in them. */
export class Sessions implements ConversationListener {
  readonly open = new Set<Conversation>();
  readonly book = new FindingBook();
  readonly ledger: Ledger;
  readonly hangs: HangWatch;
  process: TappedProcess | undefined;
  missedSome = false;
  /** What the server has said of itself. */
  about: { version?: unknown; serverInfo?: unknown; transport?: string } = {};
  onClosed: ((conversation: Conversation) => void) | undefined;
  readonly #target: Target;
  readonly #redactor: Redactor;
  readonly #results: ResultChecks;
  #ready = { readySince: Number.POSITIVE_INFINITY, stderrBytesAtReady: 0 };
  /** Over HTTP, a crash breaks the connections a moment before the exit is known. */
  #cutOff: { conversation: Conversation; calls: SeenCall[]; at: number } | undefined;
  #opened = 0;
  #wireReadAt = 0;

  constructor(request: TapRequest, target: Target, redactor: Redactor, timeline: Timeline) {
    this.#target = target;
    this.#redactor = redactor;
    this.ledger = new Ledger(timeline, redactor);
    this.hangs = new HangWatch(request, this.ledger, this.book, (conversation) =>
      this.#serverOf(conversation),
    );
    this.#results = new ResultChecks(redactor, (finding) => this.book.add(finding));
  }

  begin(transport: Conversation['transport'], at: number): Conversation {
    const conversation = new Conversation(++this.#opened, transport, this);
    const [oldest = conversation] = this.open.add(conversation);
    if (this.open.size > MAX_OPEN) this.close(oldest, at, 'unknown');
    return conversation;
  }

  close(conversation: Conversation, at: number, how: Ending['how'] = 'abandoned'): void {
    if (!this.open.delete(conversation)) return;
    this.#readWire(conversation);
    this.hangs.onClosed(conversation, at);
    conversation.endAll({ at, how });
    this.onClosed?.(conversation);
  }

  /** What was missed may have been any reply, so no call that is out can be judged. */
  miss(at: number): void {
    this.missedSome = true;
    for (const conversation of this.open) {
      conversation.hasGap = true;
      conversation.evidence.serverRequests.waiting.clear();
      conversation.endAll({ at, how: 'unknown' });
    }
  }

  check(now: number): void {
    for (const conversation of this.open) this.hangs.check(conversation, now);
    if (now - this.#wireReadAt < READ_WIRE_EVERY_MS) return;
    this.#wireReadAt = now;
    for (const conversation of this.open) this.#readWire(conversation);
  }

  /** For a server that has ended by itself. */
  async explainCrash(at: number): Promise<void> {
    const cutOff = this.#cutOff && at - this.#cutOff.at < CRASH_SEEN_MS ? this.#cutOff : undefined;
    const busy = [...this.open].filter(({ pending }) => pending.size > 0);
    const [any = this.begin({ name: 'http', unfinished: () => [] }, at)] = this.open;
    for (const conversation of busy.length > 0 ? busy : [cutOff?.conversation ?? any]) {
      const lost = cutOff?.conversation === conversation ? cutOff.calls : [];
      const calls = [...lost, ...conversation.pending].filter(({ method }) => method !== 'ping');
      const findings = await diagnoseCalls(this.#serverOf(conversation), calls, at);
      for (const finding of findings)
        this.book.add(calls.length === 0 && this.#isReady ? betweenCalls(finding) : finding);
      if (calls.length === 1 && calls[0]?.method === 'server/discover') this.book.add(DIES_ON_DISCOVER);
      this.#readWire(conversation);
      conversation.endAll({ at, how: 'crashed' });
    }
  }

  async finish(at: number): Promise<void> {
    // A proxy is stopped by its user, and a server on stdio by its client.
    for (const conversation of this.open)
      this.close(conversation, at, this.#target.url ? 'cut-off' : 'abandoned');
    await Promise.all([this.hangs.looking, this.#results.settled]);
  }

  onBegan(call: SeenCall, conversation: Conversation): void {
    this.ledger.began(call);
    this.hangs.onBegan(call, conversation);
    this.about.transport = conversation.transport.name;
    const { _meta } = call.params;
    if (isObject(_meta)) this.about.version ??= _meta['io.modelcontextprotocol/protocolVersion'];
  }

  onEnded(call: SeenCall, conversation: Conversation): void {
    this.hangs.onEnded(call);
    this.ledger.ended(call);
    const { result, at = 0, how } = call.ending ?? {};
    if (how === 'cut-off') {
      if (this.#cutOff?.conversation !== conversation || at - this.#cutOff.at > CRASH_SEEN_MS)
        this.#cutOff = { conversation, calls: [], at };
      this.#cutOff.calls.push(call);
    }
    if (!result) return;
    this.#results.take(call, result, conversation);
    if (call.method === 'initialize')
      Object.assign(this.about, { version: result.protocolVersion, serverInfo: result.serverInfo });
    else if (isObject(result._meta))
      this.about.serverInfo ??= result._meta['io.modelcontextprotocol/serverInfo'];
    if (this.#isReady) return;
    // What was sent ahead has only waited for the server to load.
    for (const early of conversation.pending) early.aliveAt = at;
    this.#ready = {
      readySince: performance.timeOrigin + at,
      stderrBytesAtReady: this.process?.log.bytes ?? 0,
    };
    void conversation.transport.server?.sharedStdin.findServer().catch(() => {});
  }

  onBadClientMessage(problem: string, text: string): void {
    this.book.add(badClientMessage(problem, this.#redactor.excerpt(text, QUOTE_CHARS)));
  }

  get #isReady(): boolean {
    return Number.isFinite(this.#ready.readySince);
  }

  #readWire(conversation: Conversation): void {
    for (const finding of wireFindings(this.#serverOf(conversation))) this.book.add(finding);
  }

  #serverOf(connection: Conversation): TappedServer {
    return {
      target: this.#target,
      redactor: this.#redactor,
      connection,
      process: this.process,
      ...this.#ready,
    };
  }
}

function betweenCalls(crash: Finding): Finding {
  const summary = crash.summary.replace('before it was ready', 'while no call was out');
  return { ...crash, summary, hint: 'The end of its stderr should say why.' };
}
