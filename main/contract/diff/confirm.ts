import type { Options } from 'ajv';
import { Ajv2019 } from 'ajv/dist/2019.js';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { isObject } from '../../client/json-rpc.ts';
import { FORMATS, hasFormat } from './logic/formats.ts';
import type { Matcher } from './logic/matches.ts';
import { attempt, Undecided } from './logic/undecided.ts';

/** Nothing, if the first schema accepts a value and the second refuses it. Otherwise why that is not known. */
export type Confirm = (value: unknown) => Undecided | undefined;

/** Checks witnesses with ajv, which shares no reasoning with the search that found them. */
export class Referee {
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
  }

  between(accepting: unknown, refusing: unknown): Confirm {
    let checks: ((value: unknown) => boolean)[] | Undecided | undefined;
    return (value) => {
      checks ??= attempt(() => [accepting, refusing].map((schema) => this.#compile(schema)));
      if (checks instanceof Undecided) return checks;
      const [accepts, stillAccepts] = checks;
      const isTrue = attempt(() => accepts?.(value) && !stillAccepts?.(value));
      if (isTrue instanceof Undecided) return isTrue;
      return isTrue ? undefined : new Undecided('ajv did not confirm the example that was found');
    };
  }

  #compile(schema: unknown): (value: unknown) => boolean {
    if (!isObject(schema)) return () => schema !== false;
    // Between them they know every keyword, but only the older takes a tuple in `items`.
    const ajv = JSON.stringify(schema).includes('"items":[') ? this.#for2019 : this.#for2020;
    try {
      return ajv.compile({ ...schema, $async: false });
    } catch (error) {
      throw new Undecided(`ajv cannot read the schema (${(error as Error).message})`);
    } finally {
      ajv.removeSchema();
    }
  }
}
