export function tomlKey(name: string): string {
  return /^[\w-]+$/.test(name) ? name : tomlValue(name);
}

/** On one line, which the TOML library cannot write. TOML has no null, so one is left out. */
export function tomlValue(value: unknown): string {
  if (Array.isArray(value)) return `[${value.filter(isPresent).map(tomlValue).join(', ')}]`;
  // As an integer it would be refused, for the digits that it may have lost.
  if (typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER) return value.toExponential();
  if (typeof value !== 'object' || value === null) return JSON.stringify(value).replaceAll('\x7f', '\\u007f');
  const pairs = Object.entries(value)
    .filter(([, inner]) => isPresent(inner))
    .map(([key, inner]) => `${tomlKey(key)} = ${tomlValue(inner)}`);
  return pairs.length > 0 ? `{ ${pairs.join(', ')} }` : '{}';
}

export function holdsNull(value: unknown): boolean {
  return typeof value === 'object' && (value === null || Object.values(value).some(holdsNull));
}

function isPresent(value: unknown): boolean {
  return value !== null && value !== undefined;
}
