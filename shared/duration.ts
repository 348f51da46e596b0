import parse from 'parse-duration';
import { WorkbenchError } from './errors.ts';

const PART = /\s*(\d+(?:\.\d+)?|\.\d+)\s*([a-zµ]+)\s*/gi;

/** Milliseconds in `500ms`, `2s` or `1m 30s`. A bare number is refused, since its unit would be a guess. */
export function parseDuration(text: string, setting: string): number {
  const parts = [...text.matchAll(PART)].map(([, amount, unit]) => parse(`${amount}${unit}`));
  const whole = parts.length > 0 && text.replace(PART, '') === '' && !parts.includes(null);
  if (whole || text === '0') return parts.reduce<number>((sum, ms) => sum + (ms ?? 0), 0);
  throw new WorkbenchError({
    code: 'bad-usage',
    message: `${setting} is "${text}", which is not a duration.`,
    hint: 'Give a number and a unit, such as 500ms, 2s or "1m 30s".',
  });
}
