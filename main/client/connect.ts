import type { Target } from '../../shared/target.ts';
import { Connection } from './connection.ts';
import type { ServerProcess } from './process/server-process.ts';
import { StdioTransport } from './stdio-transport.ts';

/** A connection on the target's transport. It sends nothing yet, so the server need not be listening. */
export async function connect({ url, headers }: Target, child?: ServerProcess): Promise<Connection> {
  if (!url) return new Connection((receiver) => new StdioTransport(child as ServerProcess, receiver));
  const { HttpTransport } = await import('./http/http-transport.ts');
  return new Connection((receiver) => new HttpTransport(url, headers, receiver));
}
