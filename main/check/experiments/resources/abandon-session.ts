import { versionHeader } from '../../../client/http/mcp-headers.ts';
import { CLIENT_INFO } from '../../../client/requests.ts';
import type { Link } from '../../../load/engine/link.ts';
import { settleWithin } from '../../../settle-within.ts';

const SESSION = 'mcp-session-id';
/** Some servers send the head of a stream only with its first event. */
const STREAM_MS = 100;

/**
 * Opens a session as a client does, and drops its sockets without the DELETE that our own transport would send.
 * It rejects if the server opens none.
 */
export async function abandonSession({ server, session }: Link, signal: AbortSignal): Promise<true> {
  const { url = '', headers: given } = server.target;
  const { version } = session.greeting;
  const headers = new Headers({
    ...given,
    accept: 'application/json, text/event-stream',
    connection: 'close',
  });
  headers.set('content-type', 'application/json');
  const post = async (message: object): Promise<Response> => {
    const body = JSON.stringify({ jsonrpc: '2.0', ...message });
    const response = await fetch(url, { method: 'POST', headers, body, signal });
    // The start of the reply, since a server may leave its stream open.
    const reader = response.body?.getReader();
    await reader?.read();
    await reader?.cancel();
    return response;
  };

  const params = { protocolVersion: version, capabilities: {}, clientInfo: CLIENT_INFO };
  const opened = await post({ id: 1, method: 'initialize', params });
  const id = opened.headers.get(SESSION);
  if (!opened.ok || !id) throw new Error('No session was opened.');
  headers.set(SESSION, id);
  headers.set(...(versionHeader(version) as [string, string]));
  await post({ method: 'notifications/initialized' });

  const dropped = new AbortController();
  const stream = fetch(url, { headers, signal: dropped.signal }).catch(() => {});
  await post({ id: 2, method: 'tools/list' })
    .then(() => settleWithin(STREAM_MS, stream))
    .finally(() => dropped.abort());
  return true;
}
