import { randomBytes } from 'node:crypto';
import { badUsage } from '../../../../../shared/errors.ts';
import { isObject, type JsonObject } from '../../../../../shared/json.ts';
import { comparable, differences } from '../../../../load/analysis/json-difference.ts';
import { compileValue, MissingValue } from '../../../../load/workload/placeholders.ts';
import type { Redactor } from '../../../../redaction/redactor.ts';

const MOST_TEXTS_VARIED = 3;
/** Such a text says where to write, and the user agreed to that place alone. */
const NAMES_A_PLACE = /path|file|dir|folder|ur[il]|table|database|bucket|collection|repo|branch|channel/i;
const LOOKS_LIKE_A_PLACE = /[\\/@]|\.\w{1,5}$/;
/** A clock moves in step with writes that each take as long. */
const NAMES_A_CLOCK = /time|elapsed|seconds/i;
const NUMBER = /-?\d+(?:\.\d+)?/g;

/** The arguments of the write with that number. */
export type Writes = (seq: number) => JsonObject;

/** Ways to make writes, in the order to try them. With no placeholder: as they are, and then with one text varied. */
export function waysToWrite(args: JsonObject, readArgs: JsonObject, redactor: Redactor): Writes[] {
  const fill = compileValue(args, (credential) => redactor.learned.add(credential));
  const filled: Writes = (seq) => {
    try {
      return fill?.({ seq, worker: 0, results: [] }) as JsonObject;
    } catch (error) {
      if (!(error instanceof MissingValue)) throw error;
      throw badUsage(
        `A write has no earlier step to fill {{${error.message}}}.`,
        'Use {{seq}} or {{uuid}} in --write-args.',
      );
    }
  };
  if (fill) return [filled];
  const selectors = new Set(leavesOf(readArgs).values());
  const texts = [...leavesOf(args)].filter(
    ([path, value]) =>
      typeof value === 'string' &&
      !selectors.has(value) &&
      !NAMES_A_PLACE.test(path) &&
      !LOOKS_LIKE_A_PLACE.test(value),
  );
  const varying =
    (place: string): Writes =>
    () =>
      mapLeaves(args, (path, value) =>
        path === place ? `${value}-${randomBytes(4).toString('hex')}` : value,
      ) as JsonObject;
  return [() => args, ...texts.slice(0, MOST_TEXTS_VARIED).map(([path]) => varying(path))];
}

/** The values in one write that another lacks, by their paths. */
export function marksOf(args: JsonObject, other: JsonObject): Map<string, string> {
  return new Map([...differences(args, other)].map(({ path, left }) => [path, String(left)]));
}

/** What one call to the read tool showed. */
export class Reading {
  readonly #text: string;
  /** Each number in it, and the size of each list and text. */
  readonly gauges = new Map<string, number>();

  constructor(result: JsonObject) {
    const value = comparable(result);
    this.#text = [...leavesOf(value)]
      .map(([path, leaf]) => `${path} ${leaf}`)
      .join('\n')
      .replace(/\.\[\d+\]/g, '');
    this.#measure(value, '$');
  }

  has(mark: string): boolean {
    const literal = mark.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
    return new RegExp(`(?<![\\p{L}\\p{N}])${literal}(?![\\p{L}\\p{N}])`, 'u').test(this.#text);
  }

  #measure(value: unknown, path: string): void {
    if (NAMES_A_CLOCK.test(path)) return;
    if (typeof value === 'number') this.gauges.set(path, value);
    else if (typeof value === 'string') {
      this.gauges.set(`the lines of ${path}`, value.split('\n').filter(Boolean).length);
      this.gauges.set(`the length of ${path}`, value.length);
      const [first, second] = value.match(NUMBER) ?? [];
      if (first) this.gauges.set(`the number in ${path}`, Number(first));
      if (second) this.gauges.set(`the second number in ${path}`, Number(second));
    } else if (Array.isArray(value) || isObject(value)) {
      this.gauges.set(`the size of ${path}`, Object.keys(value).length);
      for (const [key, inner] of Object.entries(value))
        this.#measure(inner, Array.isArray(value) ? `${path}[${key}]` : `${path}.${key}`);
    }
  }
}

function leavesOf(value: unknown): Map<string, unknown> {
  const leaves = new Map<string, unknown>();
  mapLeaves(value, (path, leaf) => leaves.set(path, leaf));
  return leaves;
}

function mapLeaves(value: unknown, change: (path: string, leaf: unknown) => unknown, path = '$'): unknown {
  if (Array.isArray(value)) return value.map((item, index) => mapLeaves(item, change, `${path}.[${index}]`));
  if (!isObject(value)) return change(path, value);
  return Object.fromEntries(
    Object.entries(value).map(([key, inner]) => [key, mapLeaves(inner, change, `${path}.${key}`)]),
  );
}
