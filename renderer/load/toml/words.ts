/** A key or a value in a TOML text. */
export interface Word {
  start: number;
  end: number;
  /** Without its quotes. */
  name: string;
  /** A `header` is a key between the brackets of `[table]`. */
  role: 'header' | 'key' | 'value';
  /** The keys that lead to it, without the places in lists. A value's own key is the last. */
  path: string[];
  /** Where its table begins, which tells two tables of one list apart. */
  table: number;
}

interface Scope {
  path: string[];
  table: number;
  isList?: boolean;
}

// A string that is still being typed ends with its line.
const TOKEN =
  /#.*|"""[\s\S]*?(?:"{3,5}|$)|'''[\s\S]*?(?:'{3,5}|$)|"(?:\\.|[^"\\\n])*"?|'[^'\n]*'?|[\w-]+|[[\]{}=,\n]/g;

/** Reads a text that is half written, where a parser would stop at the first fault. */
export function wordsOf(text: string): Word[] {
  const words: Word[] = [];
  let section: Scope = { path: [], table: -1 };
  const nested: Scope[] = [];
  let role: Word['role'] = 'key';
  let keys: string[] = [];

  for (const { 0: token, index: start } of text.matchAll(TOKEN)) {
    const scope = nested.at(-1) ?? section;
    const path = [...scope.path, ...keys];
    const opensValue = role === 'value' && (token === '[' || token === '{');
    if (opensValue) nested.push({ path, table: start, isList: token === '[' });
    if (token === ']' || token === '}') nested.pop();

    if (opensValue || (token === ',' && nested.length > 0) || (token === '\n' && !scope.isList)) {
      if (role === 'header') section.path = keys;
      [role, keys] = [nested.at(-1)?.isList ? 'value' : 'key', []];
    } else if (token === '[' && nested.length === 0) {
      [role, keys, section] = ['header', [], { path: [], table: start }];
    } else if (token === '=') {
      role = 'value';
    } else if (/^[\w"'-]/.test(token)) {
      const name = token.replace(/^["']+|["']+$/g, '');
      words.push({ start, end: start + token.length, name, role, path, table: scope.table });
      if (role !== 'value') keys.push(name);
    }
  }
  return words;
}

export function wordAt(words: Word[], offset: number): Word | undefined {
  return words.find(({ start, end }) => start <= offset && offset < end);
}
