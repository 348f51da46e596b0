import { stripVTControlCharacters } from 'node:util';
import { REDACTED } from '../../shared/redacted.ts';
import type { Target } from '../../shared/target.ts';
import { findSecrets, isCredential, type Secret } from './secrets.ts';

/** Hiding `1` or `true` wherever it appears would wreck the evidence and protect nothing. */
const TOO_COMMON = /^(?:.{0,3}|true|false|null|none)$/is;
const MIN_LENGTH_IN_CODE = 8;
const MIN_ENCODED_LENGTH = 8;

/**
 * Hides secrets in three strengths, since a harmless `--env MODE=slow` must not erase `slow_tool` from a stack.
 */
export class Redactor {
  readonly #inText: RegExp;
  readonly #inCode: RegExp;
  readonly #inName: RegExp;
  readonly #longest: number;

  constructor(secrets: readonly Secret[]) {
    this.#inText = patternFor(secrets);
    this.#inCode = patternFor(secrets.filter((s) => s.credential || s.value.length >= MIN_LENGTH_IN_CODE));
    this.#inName = patternFor(secrets.filter((s) => isCredential(s) && s.value.length >= MIN_LENGTH_IN_CODE));
    this.#longest = secrets.flatMap(spellings).reduce((longest, form) => Math.max(longest, form.length), 0);
  }

  static for(target: Target, args: unknown = {}): Redactor {
    return new Redactor(findSecrets(target, args, process.env));
  }

  /** For what a server prints or replies. Colour codes go first, as they can split a secret. */
  text(text: string): string {
    return stripVTControlCharacters(text).replace(this.#inText, REDACTED);
  }

  /** For source lines, commands and arguments. */
  code(text: string): string {
    return text.replace(this.#inCode, REDACTED);
  }

  /** For file paths and the names of functions and tools. */
  name(text: string): string {
    return text.replace(this.#inName, REDACTED);
  }

  /** The start of a server's text, cut so that no part of a secret is left. */
  excerpt(text: string, length: number): string {
    const cut = this.safeCut(text, length);
    return this.text(text.slice(0, cut)) + (cut < text.length ? '…' : '');
  }

  /** The first position from `position` on that is not inside a secret. */
  safeCut(text: string, position: number): number {
    for (const match of text.slice(0, position + this.#longest).matchAll(this.#inText)) {
      const end = match.index + match[0].length;
      if (match.index < position && end > position) return end;
    }
    return position;
  }

  /** How many characters of a stream to hold back, as they may be the start of a secret. */
  get holdBack(): number {
    return this.#longest;
  }
}

function patternFor(secrets: readonly Secret[]): RegExp {
  const long = [...new Set(secrets.flatMap(spellings))].sort((a, b) => b.length - a.length).map(escapeRegExp);
  const shortCredentials = secrets
    .filter(({ value, credential }) => credential && /^\w{3}$/.test(value))
    .map(({ value }) => `\\b${value}\\b`);
  return new RegExp([...long, ...shortCredentials].join('|') || '(?!)', 'g');
}

/** A server may echo a value as JSON, in a URL, in base64, or a line at a time. */
function spellings({ value }: Secret): string[] {
  if (TOO_COMMON.test(value)) return [];
  const json = JSON.stringify(value).slice(1, -1);
  const asciiJson = json.replace(
    /[^ -~]/g,
    (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
  const bytes = Buffer.from(value);
  const encoded = [
    JSON.stringify(json).slice(1, -1),
    encodeURIComponent(bytes.toString()),
    new URLSearchParams({ v: value }).toString().slice(2),
    bytes.toString('base64').replace(/=+$/, ''),
    ...value.split(/\r?\n/).map((line) => line.trim()),
  ];
  return [value, json, asciiJson, ...encoded.filter((form) => form.length >= MIN_ENCODED_LENGTH)];
}

function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}
