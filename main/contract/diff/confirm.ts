import type { Options } from 'ajv';
import { Ajv2019 } from 'ajv/dist/2019.js';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { isObject, type JsonObject } from '../../client/json-rpc.ts';
import { FORMATS, hasFormat } from './logic/formats.ts';
import type { Matcher } from './logic/matches.ts';
import { entriesOf } from './logic/parse.ts';
import { Undecided } from './logic/undecided.ts';

/** Nothing, if the first schema accepts a value and the second refuses it. Otherwise why that is not known. */
export type Confirm = (value: unknown) => Undecided | undefined;

const REFERENCE = /"\$\w*[rR]ef":/;
/** What would mean something else in a part of a schema than in the whole. */
const BOUND_TO_ITS_PLACE = /"\$id":"|"\$\w*[rR]ef":"(?!#\/(?:\$defs|definitions)\/)/;
/** Keywords whose values ajv can take as `$data`, so that one validator serves every schema of that form. */
const AS_DATA = /^(?:enum|const|required|m(?:in|ax)(?:imum|Length|Items)|exclusiveM(?:in|ax)imum)$/;
const IDLE = new Set([
  '$schema',
  '$id',
  '$async',
  '$defs',
  'definitions',
  'title',
  'description',
  'default',
  'examples',
  'properties',
]);

type Check = (value: unknown) => boolean;

/** Checks witnesses with ajv, which shares no reasoning with the search that found them. */
export class Referee {
  readonly #checks = new Map<string, Check>();
  readonly #for2019: Ajv2019;
  readonly #for2020: Ajv2020;

  constructor(matcher: Matcher) {
    const regExp = (source: string) => ({
      test: (text: string) => matcher.matches(source, text),
      toString: () => source,
    });
    const options: Options = {
      strict: false,
      validateSchema: false,
      logger: false,
      ownProperties: true,
      $data: true,
      formats: Object.fromEntries(
        [...FORMATS.keys()].map((name) => [name, (text: string) => hasFormat(name, text)]),
      ),
      // A validator runs once or twice, so only the time to compile it counts.
      meta: false,
      messages: false,
      inlineRefs: false,
      code: { optimize: false, regExp: Object.assign(regExp, { code: 'regExp' }) },
    };
    this.#for2019 = new Ajv2019(options);
    this.#for2020 = new Ajv2020(options);
    // ajv refuses draft-04's `id`, which constrains nothing.
    for (const ajv of [this.#for2019, this.#for2020]) ajv.removeKeyword('id');
  }

  between(accepting: unknown, refusing: unknown): Confirm {
    let checks: Check[] | undefined;
    return (value) => {
      try {
        checks ??= [accepting, refusing].map((schema) => this.#checkOf(schema));
        const [accepts, stillAccepts] = checks.map((check) => check(value));
        return accepts && !stillAccepts
          ? undefined
          : new Undecided('ajv did not confirm the example that was found');
      } catch (error) {
        return error instanceof Undecided
          ? error
          : new Undecided(`ajv cannot use the schema (${(error as Error).message})`);
      }
    };
  }

  #checkOf(schema: unknown): Check {
    if (!isObject(schema)) return () => schema !== false;
    if (BOUND_TO_ITS_PLACE.test(JSON.stringify({ ...schema, $id: undefined }))) return this.#compile(schema);
    const { $defs, definitions } = schema;
    return (value) => this.#holds(schema, value, { $defs, definitions });
  }

  /** Compiling is slow, and tools share small forms far more often than whole schemas, so each property is apart. */
  #holds(schema: unknown, value: unknown, shared: JsonObject): boolean {
    if (!isObject(schema)) return schema !== false;
    const given = entriesOf(schema.properties).filter(
      ([name]) => isObject(value) && Object.hasOwn(value, name),
    );
    const form: JsonObject = Object.fromEntries(
      Object.entries(schema)
        .filter(([keyword]) => !IDLE.has(keyword))
        .map(([keyword, part]) => [keyword, AS_DATA.test(keyword) ? { $data: `1/schema/${keyword}` } : part]),
    );
    if ('additionalProperties' in form || 'unevaluatedProperties' in form)
      form.properties = Object.fromEntries(given.map(([name]) => [name, true]));
    const check = this.#compile({
      ...(REFERENCE.test(JSON.stringify(form)) && shared),
      properties: { value: form },
    });
    return (
      check({ value, schema }) &&
      given.every(([name, part]) => this.#holds(part, (value as JsonObject)[name], shared))
    );
  }

  #compile(schema: JsonObject): Check {
    const text = JSON.stringify(schema);
    const known = this.#checks.get(text);
    if (known) return known;
    // Between them they know every keyword, but only the older takes a tuple in `items`.
    const ajv = text.includes('"items":[') ? this.#for2019 : this.#for2020;
    // Tracking what was evaluated is slow, and ajv's code for it throws on some conditions.
    ajv.opts.unevaluated = text.includes('"unevaluated');
    // Schemas of different tools may share an `$id`.
    const check = ajv.removeSchema().compile({ ...schema, $async: false });
    this.#checks.set(text, check);
    return check;
  }
}
