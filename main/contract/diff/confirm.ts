import { isDeepStrictEqual } from 'node:util';
import type { Options } from 'ajv';
import { Ajv2019 } from 'ajv/dist/2019.js';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { isObject } from '../../client/json-rpc.ts';
import { FORMATS, hasFormat } from './logic/formats.ts';
import type { Matcher } from './logic/matches.ts';
import { Undecided } from './logic/undecided.ts';

/** Nothing, if the first schema accepts a value and the second refuses it. Otherwise why that is not known. */
export type Confirm = (value: unknown) => Undecided | undefined;

const REFERENCE = /"\$\w*[rR]ef":/;
const REFERENCE_PAST_DEFINITIONS = /"\$\w*[rR]ef":"(?!#\/(?:\$defs|definitions)\/)/;

type Check = (value: unknown) => boolean;

/**
 * Compiling is most of a diff's time, so this leaves out what cannot change a verdict: the schema of a property that
 * no witness has, and what a schema that accepts the witnesses says too. All stays if a `$ref` could lead to it.
 */
function withoutIdleParts(schema: unknown, witnesses: unknown[], accepting?: unknown): unknown {
  if (
    !isObject(schema) ||
    !isObject(schema.properties) ||
    REFERENCE_PAST_DEFINITIONS.test(JSON.stringify(schema))
  )
    return schema;
  const { properties: passed, required } = isObject(accepting) ? accepting : {};
  const isPassed = (name: string, part: unknown): boolean =>
    isObject(passed) && isDeepStrictEqual(part, passed[name]) && !REFERENCE.test(JSON.stringify(part));
  const properties = Object.entries(schema.properties)
    .filter(([name]) => witnesses.some((one) => isObject(one) && Object.hasOwn(one, name)))
    .map(([name, part]) => [name, isPassed(name, part) || part]);
  return {
    ...schema,
    properties: Object.fromEntries(properties),
    required: isDeepStrictEqual(schema.required, required) ? undefined : schema.required,
  };
}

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

  between(accepting: unknown, refusing: unknown, witnesses: unknown[]): Confirm {
    let checks: Check[] | undefined;
    return (value) => {
      try {
        checks ??= [
          this.#compile(withoutIdleParts(accepting, witnesses)),
          this.#compile(withoutIdleParts(refusing, witnesses, accepting)),
        ];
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

  #compile(schema: unknown): Check {
    if (!isObject(schema)) return () => schema !== false;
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
