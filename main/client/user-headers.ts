import { decodeLeniently } from '../redaction/secrets.ts';

/** The user's headers, with a login in the URL as basic authentication unless they have their own. */
export function withBasicAuth(
  headers: Record<string, string>,
  { username, password }: URL,
): Record<string, string> {
  if (!(username || password) || Object.keys(headers).some((name) => /^authorization$/i.test(name)))
    return headers;
  const login = Buffer.from(`${decodeLeniently(username)}:${decodeLeniently(password)}`).toString('base64');
  return { ...headers, authorization: `Basic ${login}` };
}
