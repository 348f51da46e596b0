import { z } from 'zod';
import { HANDSHAKE_VERSIONS, LATEST_HANDSHAKE_VERSION, STATELESS_VERSION } from '../../shared/protocol.ts';
import type { Target } from '../../shared/target.ts';
import type { Connection } from './connection.ts';
import { versionHeader } from './http/mcp-headers.ts';
import { RequestFailure } from './json-rpc.ts';
import { CLIENT_INFO, prepareRequest } from './requests.ts';
import { CLIENT_CAPABILITIES } from './server-requests.ts';

const serverInfoSchema = z
  .object({ name: z.string(), version: z.string().optional() })
  .optional()
  .catch(undefined);
const initializeSchema = z.object({
  protocolVersion: z.enum(HANDSHAKE_VERSIONS),
  serverInfo: serverInfoSchema,
});
const discoverSchema = z.object({
  supportedVersions: z.array(z.string()).refine((versions) => versions.includes(STATELESS_VERSION)),
  _meta: z.object({ 'io.modelcontextprotocol/serverInfo': serverInfoSchema }).optional(),
});

export interface Greeting {
  version: string;
  serverInfo?: z.infer<typeof serverInfoSchema>;
}

/**
 * Agrees on a revision. With `auto` it asks `server/discover` first and takes any refusal as the sign of an
 * older server. Some of those ignore the request, so `whenSilent` says when to stop waiting for it.
 */
export async function greet(
  connection: Connection,
  protocol: Target['protocol'],
  whenSilent: () => Promise<void>,
): Promise<Greeting> {
  if (protocol === STATELESS_VERSION) return discover(connection);
  if (protocol !== 'auto') return initialize(connection, protocol);

  let discovered: Greeting | undefined;
  const discovery = discover(connection).then(
    (greeting) => {
      discovered = greeting;
    },
    () => {},
  );
  await Promise.race([discovery, whenSilent()]);
  if (discovered) return discovered;
  try {
    return await initialize(connection, LATEST_HANDSHAKE_VERSION);
  } catch (error) {
    // A stateless server that was only slow to start has answered both by now.
    if (discovered) return discovered;
    throw error;
  }
}

async function discover(connection: Connection): Promise<Greeting> {
  const result = await connection.request(prepareRequest(STATELESS_VERSION, { method: 'server/discover' }));
  const { data } = discoverSchema.safeParse(result);
  if (!data) throw unsupported(result.supportedVersions);
  return { version: STATELESS_VERSION, serverInfo: data._meta?.['io.modelcontextprotocol/serverInfo'] };
}

async function initialize(connection: Connection, protocolVersion: string): Promise<Greeting> {
  const params = { protocolVersion, capabilities: CLIENT_CAPABILITIES, clientInfo: CLIENT_INFO };
  const result = await connection.request(prepareRequest(undefined, { method: 'initialize', params }));
  const { data } = initializeSchema.safeParse(result);
  if (!data) throw unsupported(result.protocolVersion);
  connection.headers = versionHeader(data.protocolVersion);
  await connection.notify('notifications/initialized');
  connection.transport.listen?.(connection.headers);
  return { version: data.protocolVersion, serverInfo: data.serverInfo };
}

function unsupported(offered: unknown): RequestFailure {
  const message = `It offers the protocol version ${JSON.stringify(offered) ?? '(none)'}, which does not fit the request.`;
  return new RequestFailure('ProtocolError', message);
}
