import { once } from 'node:events';
import { connect } from 'node:net';
import { urlToHttpOptions } from 'node:url';

const CONNECT_TIMEOUT_MS = 1_000;

export function addressOf(url: URL): { host: string; port: number } {
  const secure = url.protocol === 'https:' || url.protocol === 'wss:';
  return { host: urlToHttpOptions(url).hostname ?? '', port: Number(url.port || (secure ? 443 : 80)) };
}

export async function isListening(url: string): Promise<boolean> {
  const socket = connect(addressOf(new URL(url)));
  try {
    await once(socket, 'connect', { signal: AbortSignal.timeout(CONNECT_TIMEOUT_MS) });
    return true;
  } catch {
    return false;
  } finally {
    socket.destroy();
  }
}
