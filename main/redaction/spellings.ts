import { parseJson } from '../../shared/json.ts';

/** Hiding `1` or `true` wherever it appears would wreck the evidence and protect nothing. */
const TOO_COMMON = /^(?:.{0,3}|true|false|null|none)$/is;
/** Anything shorter that is derived from a value would match innocent text. */
const MIN_DERIVED_LENGTH = 8;

/** The forms in which a server may print a value: as it is, quoted by JSON, Python or Node, in a URL, or in base64. */
export function spellingsOf(value: string): string[] {
  if (TOO_COMMON.test(value)) return [];
  const bytes = Buffer.from(value);
  const json = JSON.stringify(value).slice(1, -1);
  const singleQuoted = json.replaceAll('\\"', '"');
  const quoted = [json, singleQuoted, singleQuoted.replaceAll("'", "\\'")];
  const hex = (char: string, digits: number): string => char.charCodeAt(0).toString(16).padStart(digits, '0');
  const derived = [
    JSON.stringify(json).slice(1, -1),
    encodeURIComponent(bytes.toString()),
    new URLSearchParams({ v: value }).toString().slice(2),
    bytes.toString('base64').replace(/=+$/, ''),
    ...[0, 1, 2].map((offset) => base64Within(bytes, offset)),
    ...value.split(/\r?\n/).map((line) => line.trim()),
  ];
  return [
    value,
    ...quoted,
    json.replace(/[^ -~]/g, (char) => `\\u${hex(char, 4)}`),
    ...quoted.map((text) =>
      Buffer.from(text)
        .toString('latin1')
        .replace(/[^ -~]/g, (byte) => `\\x${hex(byte, 2)}`),
    ),
    ...derived.filter((form) => form.length >= MIN_DERIVED_LENGTH),
  ];
}

/** The characters that only these bytes decide, when they lie at this offset in a longer text. */
function base64Within(bytes: Buffer, offset: number): string {
  const encoded = Buffer.concat([Buffer.alloc(offset), bytes]).toString('base64');
  return encoded.slice(Math.ceil((8 * offset) / 6), Math.floor((8 * (offset + bytes.length)) / 6));
}

/** What a server may take out of a value and print alone: a field of its JSON, an item of its list, a key inside it. */
export function partsOf(value: string, isCredential: boolean): string[] {
  const looksRandom = (part: string): boolean => /\d/.test(part) && /[a-z]/i.test(part);
  const items = [...textsIn(parseJson(value)), ...value.split(/[\s,;]+/)];
  return [
    ...items.filter((item) => isCredential || looksRandom(item)),
    ...value.split(/[^\w-]+/).filter(looksRandom),
  ].filter((part) => part.length >= MIN_DERIVED_LENGTH && part !== value);
}

function textsIn(json: unknown): string[] {
  if (typeof json === 'string') return [json];
  return typeof json === 'object' && json !== null ? Object.values(json).flatMap(textsIn) : [];
}
