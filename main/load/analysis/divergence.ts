import type { Finding } from '../../../shared/findings.ts';
import { countOf } from '../../../shared/wording.ts';
import type { Redactor } from '../../redaction/redactor.ts';
import type { Call } from '../engine/call.ts';
import { comparable, type Difference, differences } from './json-difference.ts';

const MAX_PATHS = 100;
const PATHS_SHOWN = { summary: 3, evidence: 10 };
const VALUE_CHARS = 80;

export interface Comparison {
  /** How many calls had a result to compare. */
  compared: number;
  /** The `index` of each call whose result is not the commonest one. */
  odd: number[];
  paths: Map<string, Difference>;
}

export function compareResults(calls: readonly Call[]): Comparison {
  const groups = new Map<string, { value: unknown; calls: number[] }>();
  for (const { result, index } of calls) {
    if (!result || result.isError === true) continue;
    const value = comparable(result);
    const key = JSON.stringify(value);
    const group = groups.get(key) ?? { value, calls: [] };
    groups.set(key, group);
    group.calls.push(index);
  }
  const [usual, ...others] = [...groups.values()].sort((a, b) => b.calls.length - a.calls.length);
  const paths = new Map<string, Difference>();
  for (const { value } of others) {
    for (const difference of differences(usual?.value, value)) {
      if (paths.size >= MAX_PATHS) break;
      if (!paths.has(difference.path)) paths.set(difference.path, difference);
    }
  }
  const odd = others.flatMap((group) => group.calls);
  return { compared: odd.length + (usual?.calls.length ?? 0), odd, paths };
}

export function divergenceFinding(
  name: string,
  { compared, odd, paths }: Comparison,
  series: Comparison,
  redactor: Redactor,
): Finding {
  const tool = redactor.name(name);
  const onlyOverlapping =
    series.compared < 2 ? [] : [...paths.keys()].filter((path) => !series.paths.has(path));
  const [inSeries, hint] =
    series.compared < 2
      ? ['Too few calls in series succeeded to compare.', 'Mend the calls that failed, and run it again.']
      : series.odd.length === 0
        ? ['In series they agree.', RACE_HINT]
        : onlyOverlapping.length > 0
          ? [`In series they differ too, but not at ${list(onlyOverlapping, redactor)}.`, RACE_HINT]
          : ['In series they differ too.', VARIES_HINT];
  return {
    kind: 'nondeterministic',
    severity: 'error',
    tool,
    summary: `${odd.length} of ${countOf(compared, 'identical call')} to ${tool} at once gave another result, at ${list([...paths.keys()], redactor)}. ${inSeries}`,
    hint,
    evidence: {
      observations: [...paths.values()]
        .slice(0, PATHS_SHOWN.evidence)
        .map((difference) => describeDifference(difference, redactor)),
      calls: odd.toSorted((a, b) => a - b),
    },
  };
}

export const RACE_HINT =
  'Overlapping calls share state. Look for a variable outside the handler that is written before an await and read after it.';
const VARIES_HINT =
  'Overlap is not the cause: look for a clock, a counter, a random value or an unordered set. If the tool is meant to vary, check another.';

function list(paths: readonly string[], redactor: Redactor): string {
  const more = paths.length - PATHS_SHOWN.summary;
  const shown = paths.slice(0, PATHS_SHOWN.summary).map((path) => redactor.excerpt(path, VALUE_CHARS));
  return `${shown.join(', ')}${more > 0 ? ` and ${more} more` : ''}`;
}

export function describeDifference(difference: Difference, redactor: Redactor): string {
  const { path, left, right } = quoteDifference(difference, redactor);
  return `${path} is ${left} in one result and ${right} in another.`;
}

export function quoteDifference(
  { path, left, right }: Difference,
  redactor: Redactor,
): Record<keyof Difference, string> {
  const texts = [left, right].map((value) => redactor.text(JSON.stringify(value) ?? 'nothing'));
  const [one = '', other = ''] = texts;
  let same = 0;
  while (same < one.length && one[same] === other[same]) same++;
  // Long texts are quoted from just before they part.
  const from = Math.max(0, same - VALUE_CHARS / 2);
  const quotes = texts.map((text) => (from > 0 ? '…' : '') + redactor.excerpt(text.slice(from), VALUE_CHARS));
  return { path: redactor.excerpt(path, 2 * VALUE_CHARS), left: quotes[0] ?? '', right: quotes[1] ?? '' };
}
