import { once } from 'node:events';
import { connect } from 'node:net';
import { urlToHttpOptions } from 'node:url';

const CONNECT_TIMEOUT_MS = 1_000;

export async function isListening(url: string): Promise<boolean> {
  const { hostname, port, protocol } = urlToHttpOptions(new URL(url));
  const socket = connect({
    host: hostname ?? undefined,
    port: Number(port ?? (protocol === 'https:' || protocol === 'wss:' ? 443 : 80)),
  });
  try {
    await once(socket, 'connect', { signal: AbortSignal.timeout(CONNECT_TIMEOUT_MS) });
    return true;
  } catch {
    return false;
  } finally {
    socket.destroy();
  }
}
