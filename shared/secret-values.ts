import { REDACTED } from './redacted.ts';

export function holdsRedacted(value: unknown): boolean {
  return JSON.stringify(value).includes(REDACTED);
}

const REFERENCE = /^(?<scheme>(?:Bearer|Basic|Token) )?\$\{(?<variable>[A-Za-z_]\w*)\}$/i;

/** Reads a value such as `${API_KEY}` or `Bearer ${API_KEY}`, which names a variable and is itself no secret. */
export function parseReference(value: string): { scheme: string; variable: string } | undefined {
  const { scheme = '', variable } = REFERENCE.exec(value)?.groups ?? {};
  return variable === undefined ? undefined : { scheme, variable };
}
