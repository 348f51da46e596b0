import { z } from 'zod';
import type { Tool } from '../../shared/jobs.ts';
import { STATELESS_VERSION } from '../../shared/protocol.ts';
import type { Connection, ReplyHandler } from './connection.ts';
import type { Greeting } from './handshake.ts';
import { headerMarkProblem } from './http/mcp-headers.ts';
import { isObject, type JsonObject, RequestFailure } from './json-rpc.ts';
import { MAX_PAGES } from './limits.ts';
import { type PreparedCall, prepareRequest, type RequestSpec } from './requests.ts';
import { answerTo } from './server-requests.ts';

const MAX_INPUT_ROUNDS = 20;

const optionalObject = z.record(z.string(), z.unknown()).optional().catch(undefined);
const toolsPageSchema = z.object({
  tools: z.array(
    z.object({
      name: z.string(),
      description: z.string().optional().catch(undefined),
      inputSchema: optionalObject,
      outputSchema: optionalObject,
      annotations: optionalObject,
    }),
  ),
  nextCursor: z.string().nullish(),
});

export interface CallHandler extends ReplyHandler {
  /** The id now in flight. It changes when the server asks for input and the call is sent again. */
  requestId: number;
}

/** MCP on a connection whose revision is settled. It hides which era that is. */
export class Session {
  readonly connection: Connection;
  readonly greeting: Greeting;
  /** The tools that the specification has a client leave out of the list, each with the reason. */
  readonly rejectedTools = new Map<string, string>();
  readonly #stateless: boolean;

  constructor(connection: Connection, greeting: Greeting) {
    this.connection = connection;
    this.greeting = greeting;
    this.#stateless = greeting.version === STATELESS_VERSION;
  }

  prepare(spec: RequestSpec): PreparedCall {
    return prepareRequest(this.greeting.version, spec);
  }

  prepareToolCall(tool: Tool, args: JsonObject): PreparedCall {
    return this.prepare({
      method: 'tools/call',
      params: { name: tool.name, arguments: args },
      progress: true,
      tool,
    });
  }

  call(call: PreparedCall, handler: CallHandler): void {
    handler.requestId = this.connection.start(
      call,
      this.#stateless ? this.#givingInput(call, handler, 1) : handler,
    );
  }

  /** Whether the server answers a request that needs no work. A refusal is an answer too. */
  ping(method = this.#stateless ? 'server/discover' : 'ping'): Promise<boolean> {
    return this.connection.request(this.prepare({ method })).then(
      () => true,
      (failure: RequestFailure) => failure.answered,
    );
  }

  async listTools(): Promise<Tool[]> {
    const pages: Tool[][] = [];
    const cursors = new Set<string>();
    let cursor: string | undefined;
    do {
      const result = await this.connection.request(
        this.prepare({ method: 'tools/list', params: { cursor } }),
      );
      const { data: page } = toolsPageSchema.safeParse(result);
      if (!page) throw new RequestFailure('Malformed', 'The result is not a list of named tools.');
      pages.push(page.tools);
      cursor = page.nextCursor || undefined;
      if (cursor && cursors.has(cursor))
        throw new RequestFailure('Malformed', 'Its pages repeat a cursor for ever.');
      if (cursor) cursors.add(cursor);
      if (cursors.size >= MAX_PAGES) throw new RequestFailure('Malformed', `It has over ${MAX_PAGES} pages.`);
    } while (cursor);
    return pages.flat().filter((tool) => this.#admits(tool));
  }

  #admits({ name, inputSchema }: Tool): boolean {
    const problem = this.#stateless && this.greeting.transport === 'http' && headerMarkProblem(inputSchema);
    if (problem) this.rejectedTools.set(name, problem);
    return !problem;
  }

  /** A stateless server cannot send requests, so it ends the call with its questions and expects it again. */
  #givingInput(call: PreparedCall, handler: CallHandler, round: number): ReplyHandler {
    return {
      onProgress: () => handler.onProgress?.(),
      onFailure: (failure) => handler.onFailure(failure),
      onResult: (result, at) => {
        if (result.resultType !== 'input_required') return handler.onResult(result, at);
        if (round > MAX_INPUT_ROUNDS) {
          return handler.onFailure(
            new RequestFailure('ServerError', `It asked for input over ${MAX_INPUT_ROUNDS} times.`),
          );
        }
        const params = {
          ...call.spec.params,
          inputResponses: answerAll(result),
          requestState: result.requestState,
        };
        const again = this.prepare({ ...call.spec, params });
        handler.requestId = this.connection.start(again, this.#givingInput(call, handler, round + 1));
      },
    };
  }
}

function answerAll({ inputRequests }: JsonObject): JsonObject | undefined {
  if (!isObject(inputRequests)) return undefined;
  return Object.fromEntries(
    Object.entries(inputRequests).map(([key, request]) => [
      key,
      isObject(request) ? answerTo(request.method) : undefined,
    ]),
  );
}
