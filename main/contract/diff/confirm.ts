import type { Options } from 'ajv';
import { Ajv2019 } from 'ajv/dist/2019.js';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { isObject, type JsonObject } from '../../../shared/json.ts';
import { FITS, formOf, type Path, partAt } from './forms.ts';
import { FORMATS, hasFormat } from './logic/formats.ts';
import type { Matcher } from './logic/matches.ts';
import { entriesOf } from './logic/parse.ts';
import { resolveReference } from './logic/references.ts';
import { Undecided } from './logic/undecided.ts';

/** Nothing, if the first schema accepts a value and the second refuses it. Otherwise why that is not known. */
export type Confirm = (value: unknown) => Undecided | undefined;

/** What makes the meaning of one part of a schema depend on the parts around it. */
const ENTANGLED = /"\$id":"|"\$(?:dynamic|recursive)Ref":|"\$ref":"(?!#[/"])|"unevaluated/;

type Check = (value: unknown) => boolean;

/** Checks witnesses with ajv, which shares no reasoning with the search that found them. */
export class Referee {
  readonly #checks = new Map<string, Check>();
  readonly #forms = new WeakMap<JsonObject, Check>();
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
    for (const ajv of [this.#for2019, this.#for2020]) {
      // ajv refuses draft-04's `id`, which constrains nothing.
      ajv.removeKeyword('id');
      // Its own `pattern` would run one that comes as `$data` without the matcher's watchdog.
      ajv.removeKeyword('pattern').addKeyword({
        keyword: 'pattern',
        type: 'string',
        schemaType: 'string',
        $data: true,
        errors: false,
        validate: (source: string, text: string) => matcher.matches(source, text),
      });
      ajv.addKeyword({
        keyword: FITS,
        errors: false,
        validate: (path: Path, value: unknown, _, context) => {
          const { schema, root } = (context?.rootData ?? {}) as JsonObject;
          return this.#holds(partAt(schema, path), value, root);
        },
      });
    }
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
    if (isObject(schema) && ENTANGLED.test(JSON.stringify({ ...schema, $id: undefined })))
      return this.#compile(schema);
    return (value) => this.#holds(schema, value, schema);
  }

  /** Compiling is slow, so ajv gets one level of a schema at a time, and only those that the value reaches. */
  #holds(schema: unknown, value: unknown, root: unknown): boolean {
    if (!isObject(schema)) return schema !== false;
    const check = this.#forms.get(schema) ?? this.#compile(formOf(schema));
    this.#forms.set(schema, check);
    const { $ref, properties } = schema;
    const target = typeof $ref === 'string' ? resolveReference(root, $ref) : true;
    if (target === undefined) throw new Error(`can't resolve reference ${$ref}`);
    const listed = isObject(properties) ? properties : {};
    const members = entriesOf(value);
    const unlisted = Object.fromEntries(members.filter(([name]) => !Object.hasOwn(listed, name)));
    return (
      check({ value, unlisted, schema, root }) &&
      this.#holds(target, value, root) &&
      members.every(
        ([name, member]) => !Object.hasOwn(listed, name) || this.#holds(listed[name], member, root),
      )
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
