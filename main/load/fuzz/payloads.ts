import { createHash } from 'node:crypto';
import { shuffle } from 'simple-statistics';
import type { Tool } from '../../../shared/jobs.ts';
import type { JsonObject } from '../../../shared/json.ts';
import { Arguments } from './arguments.ts';
import { type Input, pick, type Random } from './input.ts';
import type { Payload } from './payload-names.ts';

const GIANT_CHARS = 1024 * 1024;
const NESTING = 100;
const BROKEN_JSON = ['{', '{"jsonrpc":"2.0","method":', 'not json', '{"a":1,}', '[', "{'jsonrpc':'2.0'}"];
const CONTROL_CHARS = ['\u0000', '\u0007', '\b', '\n', '\r', '\u001b[2J', '\u007f'];

/** The tool that gets bad arguments. `tool` is missing if the server lists none of that name. */
export interface Subject {
  name: string;
  tool: Tool | undefined;
  args: JsonObject;
}

type Form = Omit<Input, 'payload'>;
type Maker = (random: Random) => Form;

/** How to make each payload. Those that the tool's schema gives no room for are missing. */
export function payloadMakers({ name, tool, args }: Subject): Partial<Record<Payload, Maker>> {
  const values = new Arguments(tool, args);
  const call = (given: unknown, valid: boolean): Form => ({
    ...toolCall(name, given, tool),
    valid,
    tool: tool?.name,
  });
  const scaled = (
    payload: Payload,
    unit: string,
    size: number,
    make: (size: number) => JsonObject,
  ): Input => ({
    ...call(make(size), true),
    payload,
    scale: { size, unit, resize: (smaller) => scaled(payload, unit, smaller, make) },
  });
  const oneOf = (choices: JsonObject[], valid: boolean): Maker | undefined =>
    choices.length > 0 ? (random) => call(pick(choices, random), valid) : undefined;
  const giant = scaled('GiantPayload', 'character', GIANT_CHARS, (size) => values.withText(size));
  const nested = scaled('Nested', 'level', NESTING, (size) => values.withNesting(size));
  return {
    EmptyBody: () => line(() => ''),
    EmptyObject: () => line(() => '{}'),
    InvalidJson: (random) => {
      const text = pick(BROKEN_JSON, random);
      return line(() => text);
    },
    MissingJsonRpcVersion: () => line((request) => JSON.stringify({ ...request, jsonrpc: undefined })),
    WrongJsonRpcVersion: (random) => {
      const jsonrpc = pick(['1.0', '3.0', ''], random);
      return line((request) => JSON.stringify({ ...request, jsonrpc }));
    },
    MissingId: () => line((request) => JSON.stringify({ ...request, id: undefined })),
    // Keeping ids apart is the client's duty, so a server may answer both.
    DuplicateId: () => ({
      ...line((request) => `${JSON.stringify(request)}\n${JSON.stringify(request)}`),
      valid: true,
    }),
    UnknownMethod: (random) => toolCall(`no_such_tool_${Math.floor(random() * 1e6)}`, {}),
    NumericMethod: (random) => toolCall(Math.floor(random() * 1e6), {}),
    ControlChars: (random) => toolCall(`no_such${pick(CONTROL_CHARS, random)}tool`, {}),
    GiantPayload: () => giant,
    Nested: () => nested,
    // Some SDKs read null as no arguments.
    NullParams: () => call(null, values.required.length === 0),
    StringParams: () => call('not an object', false),
    MissingArgument: oneOf(values.missing(), false),
    WrongType: oneOf(values.mistyped(), false),
    EdgeValue: oneOf(values.atEdges(), true),
  };
}

/** Endless shuffled rounds, so that every payload is sent once before any is sent twice. */
export function* drawInputs(makers: readonly [Payload, Maker][], seed: number): Generator<Input, never> {
  let draws = 0;
  const random = (): number =>
    createHash('sha256').update(`${seed} ${draws++}`).digest().readUInt32BE() / 2 ** 32;
  for (;;) {
    for (const [payload, make] of shuffle([...makers], random)) yield { ...make(random), payload };
  }
}

/** A line made from a harmless request that is right for the session's revision. */
function line(spoil: (request: JsonObject) => string): Form {
  return {
    raw: true,
    valid: false,
    prepare: (session) => {
      const { text, headers } = session.prepare({ method: 'tools/list' });
      return { headers, text: (id) => spoil(JSON.parse(text(id))) };
    },
  };
}

function toolCall(name: unknown, args: unknown, tool?: Tool): Form {
  return {
    raw: false,
    valid: false,
    prepare: (session) => session.prepare({ method: 'tools/call', params: { name, arguments: args }, tool }),
  };
}
