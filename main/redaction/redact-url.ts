import { REDACTED } from '../../shared/redacted.ts';

/** Keeps the origin and path. Credentials and the query are marked as hidden, whatever they hold. */
export function redactUrl(url: string): string {
  const { protocol, username, password, host, pathname, search } = new URL(url);
  const login = username || password ? `${REDACTED}@` : '';
  return `${protocol}//${login}${host}${pathname}${search ? `?${REDACTED}` : ''}`;
}
