import type { Redactor } from '../redaction/redactor.ts';

const MAX_DEPTH = 200;
const MAX_LINE_CHARS = 128 * 1024;
/** What a content block is made of, which a harmless `MODE=text` in the environment must not spoil. */
const ENCODING_KEYS = new Set(['type', 'mimeType', 'data', 'blob']);
const PROSE_KEYS = new Set([
  'description',
  'title',
  'message',
  'text',
  'default',
  'examples',
  'instructions',
]);

/** A result or an error's data, as it may be shown. */
export function hideInResult<Value>(value: Value, redactor: Redactor): Value {
  return hide(
    value,
    redactor,
    (key, parent) => !(ENCODING_KEYS.has(key) && 'mimeType' in parent) && key !== 'type',
  );
}

/** A definition or a question, as it may be shown. Its names and choices must stay usable, so they lose only credentials. */
export function hideInDefinition<Value>(value: Value, redactor: Redactor): Value {
  return hide(value, redactor, (key) => PROSE_KEYS.has(key));
}

export function hideInLine(text: string, redactor: Redactor): string {
  const shown = redactor.excerpt(text, MAX_LINE_CHARS);
  // A slice would keep the whole message in memory.
  return text.length > MAX_LINE_CHARS ? Buffer.from(shown).toString() : shown;
}

function hide<Value>(
  root: Value,
  redactor: Redactor,
  isProse: (key: string, parent: object) => boolean,
): Value {
  const visit = (value: unknown, prose: boolean, depth: number): unknown => {
    if (typeof value === 'string') return prose ? redactor.text(value) : redactor.name(value);
    if (typeof value === 'number' && prose) {
      const shown = redactor.code(String(value));
      return shown === String(value) ? value : shown;
    }
    if (typeof value !== 'object' || value === null) return value;
    if (depth > MAX_DEPTH) return `[nested more than ${MAX_DEPTH} deep]`;
    if (Array.isArray(value)) return value.map((item) => visit(item, prose, depth + 1));
    return Object.fromEntries(
      Object.entries(value).map(([key, inner]) => [
        redactor.name(key),
        visit(inner, isProse(key, value), depth + 1),
      ]),
    );
  };
  return visit(root, true, 0) as Value;
}
