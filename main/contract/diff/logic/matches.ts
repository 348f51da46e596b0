import { type Context, createContext, Script } from 'node:vm';
import { Undecided } from './undecided.ts';

const TIMEOUT_MS = 250;
const MAX_CPU_MICROSECONDS = 200_000;
const HARMLESS_STEPS = 1e7;

const runMatch = new Script('expression.test(text)');
let sandbox: Context | undefined;

/** Patterns written for other languages often have escapes that Unicode mode refuses, or Python's named groups. */
export function compilePattern(source: string): RegExp | undefined {
  for (const flags of ['u', '']) {
    try {
      return new RegExp(source.replaceAll('(?P<', '(?<'), flags);
    } catch {}
  }
  return undefined;
}

/** An upper bound on backtracking, which spares most matches the cost of a watchdog. */
function isHarmless(source: string, text: string): boolean {
  if (/\)[*+{]/.test(source)) return false;
  const count = (signs: RegExp): number => source.match(signs)?.length ?? 0;
  return (text.length + 1) ** (count(/[*+]|,\d*\}/g) + 1) * 2 ** count(/[|?]/g) < HARMLESS_STEPS;
}

/** It gives up by CPU time, so that a busy machine does not make a sound pattern look endless. */
function watchedMatch(expression: RegExp, text: string): boolean | undefined {
  sandbox ??= createContext();
  const started = process.cpuUsage();
  while (process.cpuUsage(started).user < MAX_CPU_MICROSECONDS) {
    try {
      return runMatch.runInContext(Object.assign(sandbox, { expression, text }), { timeout: TIMEOUT_MS });
    } catch {}
  }
  return undefined;
}

/** Matches text against a server's patterns, and gives up on one that backtracks for ever. */
export class Matcher {
  readonly #answers = new Map<string, boolean>();
  readonly #tooLong = new Map<string, number>();

  matches(source: string, text: string): boolean {
    const key = `${source.length} ${source}${text}`;
    const answer = this.#answers.get(key) ?? this.#run(source, text);
    this.#answers.set(key, answer);
    return answer;
  }

  #run(source: string, text: string): boolean {
    const expression = compilePattern(source);
    if (!expression) throw new Undecided(`the pattern ${source} is not a valid regular expression`);
    if (isHarmless(source, text)) return expression.test(text);
    if (text.length < (this.#tooLong.get(source) ?? Infinity)) {
      const answer = watchedMatch(expression, text);
      if (answer !== undefined) return answer;
      this.#tooLong.set(source, text.length / 2);
    }
    throw new Undecided(`the pattern ${source} takes too long to match`);
  }
}
