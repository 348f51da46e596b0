import type { Finding } from '../../shared/findings.ts';
import type { Tool } from '../../shared/jobs.ts';
import { isObject, type JsonObject } from '../../shared/json.ts';
import { orderFinding } from '../diagnose/tool-order.ts';
import { mismatchFinding } from '../load/workload/tool-checks.ts';
import type { Redactor } from '../redaction/redactor.ts';
import type { Check } from '../schema/validator.ts';
import type { Conversation } from './conversation.ts';
import { type SeenCall, toolOf } from './seen-call.ts';

const MAX_TOOLS = 10_000;
const MAX_PAGES = 10_000;

/** What the results show by themselves: pages that loop, tools that change places, and results off their schema. */
export class ResultChecks {
  /** The checks that wait for the validator to load. */
  settled: Promise<unknown> = Promise.resolve();
  readonly #redactor: Redactor;
  readonly #report: (finding: Finding) => void;
  readonly #tools = new Map<string, { tool: Tool; check?: Promise<Check | undefined> }>();
  /** By method: the cursors of the listing that is being read, and the one that it gave last. */
  readonly #listings = new Map<string, { asked: Set<unknown>; next: unknown }>();
  #firstPage: Tool[] | undefined;

  constructor(redactor: Redactor, report: (finding: Finding) => void) {
    this.#redactor = redactor;
    this.#report = report;
  }

  take(call: SeenCall, result: JsonObject, conversation: Conversation): void {
    if (/^(tools|prompts|resources|resources\/templates)\/list$/.test(call.method))
      this.#onPage(call, result, conversation);
    if (call.method === 'tools/list' && Array.isArray(result.tools))
      this.#onTools(result.tools, !call.params.cursor);
    const listed = this.#tools.get(toolOf(call) ?? '');
    // A task's handle and a request for input are not the tool's result yet.
    if (!listed || result.isError || result.task || (result.resultType ?? 'complete') !== 'complete') return;
    listed.check ??= compile(listed.tool);
    const { structuredContent } = result;
    const checked = listed.check.then((check) => {
      const problem =
        structuredContent === undefined ? 'it has no structuredContent' : check?.(structuredContent);
      if (problem) this.#report(mismatchFinding({ redactor: this.#redactor }, listed.tool, problem, 'error'));
    });
    this.settled = checked.catch(() => {});
  }

  #onPage(
    { method, params: { cursor } }: SeenCall,
    { nextCursor }: JsonObject,
    { evidence }: Conversation,
  ): void {
    const earlier = this.#listings.get(method);
    const goesOn =
      earlier && cursor !== undefined && cursor === earlier.next && earlier.asked.size < MAX_PAGES;
    const asked = (goesOn ? earlier.asked : new Set()).add(cursor);
    this.#listings.set(method, { asked, next: nextCursor });
    if (typeof nextCursor === 'string' && nextCursor !== '' && asked.has(nextCursor))
      evidence.pagingLoops.set(method, { cause: 'cursor-repeats', pages: asked.size, cursor: nextCursor });
  }

  #onTools(entries: unknown[], isFirstPage: boolean): void {
    const tools = entries.filter((entry): entry is Tool => isObject(entry) && typeof entry.name === 'string');
    for (const tool of tools) {
      if (!isObject(tool.outputSchema)) this.#tools.delete(tool.name);
      else if (this.#tools.size < MAX_TOOLS) this.#tools.set(tool.name, { tool });
    }
    if (!isFirstPage) return;
    const finding = this.#firstPage && orderFinding(this.#redactor, this.#firstPage, tools, 'listing');
    if (finding) this.#report(finding);
    this.#firstPage = tools;
  }
}

async function compile({ outputSchema = {} }: Tool): Promise<Check | undefined> {
  const { compileCheck } = await import('../schema/validator.ts');
  try {
    return compileCheck(outputSchema, 'structuredContent');
  } catch {
    // A schema that cannot be used says nothing about a result.
    return undefined;
  }
}
