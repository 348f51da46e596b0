import type { CheckRequest } from '../../shared/check.ts';
import type { Finding } from '../../shared/findings.ts';
import { checkCommandLine, probeCommandLine } from '../../shared/run-commands.ts';
import { isSilenced } from '../../shared/silence.ts';
import type { JsonObject } from '../client/json-rpc.ts';
import { redactRequest } from '../redaction/redact-request.ts';
import type { Subject } from './subject.ts';

interface Reproduction {
  /** The tools that it takes. With none, all are called. */
  subjects?: readonly Subject[];
  probe?: { subject: Subject; args: JsonObject; concurrent: number };
}

/** Keeps each finding once, with the command that shows it again, and hands it on as it is found. */
export class Findings {
  /** The experiments that have found something. */
  readonly finders = new Set<string>();
  readonly #request: CheckRequest;
  readonly #all: Finding[];
  #announced = 0;

  constructor(request: CheckRequest, all: Finding[]) {
    this.#request = request;
    this.#all = all;
  }

  get hasError(): boolean {
    return this.#all.some(({ severity }) => severity === 'error');
  }

  /** Unless it is known to be `distinct`, a second of its kind for the same tool is dropped. */
  add(finding: Finding, experiment: string, { distinct = false } = {}): void {
    if (!distinct && this.#all.some(({ kind, tool }) => kind === finding.kind && tool === finding.tool))
      return;
    this.#all.push(finding);
    if (!isSilenced(finding, this.#request.silence)) this.finders.add(experiment);
  }

  /** Those that have come since it was last asked. */
  news(): Finding[] {
    const news = this.#all.slice(this.#announced);
    this.#announced = this.#all.length;
    // Those of the start-up come from the engine.
    for (const finding of news) finding.reproduce ??= this.commandFor('first-call');
    return news.filter((finding) => !isSilenced(finding, this.#request.silence));
  }

  commandFor(experiment: string, { subjects = [], probe }: Reproduction = {}): string {
    const request = this.#request;
    if (probe?.subject.isTool) {
      const { subject, args, concurrent } = probe;
      return probeCommandLine(redactRequest({ ...request, tool: subject.name, args, concurrent }));
    }
    const tools = subjects.filter(({ isTool }) => isTool).map(({ name, given }) => ({ name, args: given }));
    const pair = experiment === 'lost-update' ? {} : { write: undefined, read: undefined };
    return checkCommandLine(
      redactRequest({
        ...request,
        ...pair,
        only: [experiment],
        tools: tools.length > 0 ? tools : request.tools,
      }),
    );
  }
}
