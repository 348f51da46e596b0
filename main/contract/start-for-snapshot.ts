import { WorkbenchError } from '../../shared/errors.ts';
import type { Target } from '../../shared/target.ts';
import { isObject, type JsonObject, METHOD_NOT_FOUND, RequestFailure } from '../client/json-rpc.ts';
import type { Session } from '../client/session.ts';
import { Servers } from '../diagnose/servers.ts';
import { startServer } from '../diagnose/start-server.ts';
import type { WatchedServer } from '../diagnose/watched-server.ts';

export interface Started {
  server: WatchedServer;
  session: Session;
  capabilities: JsonObject;
  instructions: unknown;
}

/** Starts a server as every job does, but keeps its whole greeting, and lets it have no tools. */
export class SnapshotServers extends Servers {
  #greeting: JsonObject = {};

  async start(target: Target): Promise<Started> {
    const startup = await startServer(this, target);
    if (startup.ready) {
      const { server, session } = startup;
      return { server, session, capabilities: this.#capabilities, instructions: this.#greeting.instructions };
    }
    const hang = startup.findings.find(({ location }) => location);
    throw new WorkbenchError({ ...startup.error, ...(hang && { message: hang.summary, hint: hang.hint }) });
  }

  override async launch(...settings: Parameters<Servers['launch']>): Promise<WatchedServer> {
    const server = await super.launch(...settings);
    const { connection } = server;
    const send = connection.request.bind(connection);
    connection.request = async (request) => {
      const { step } = server;
      try {
        const result = await send(request);
        if (step === 'handshake') this.#greeting = result;
        return result;
      } catch (error) {
        const starting = step === 'tools/list' && server.times.readyAt === 0;
        if (starting && !this.#capabilities.tools && isUnknownMethod(error)) return { tools: [] };
        throw error;
      }
    };
    return server;
  }

  get #capabilities(): JsonObject {
    return isObject(this.#greeting.capabilities) ? this.#greeting.capabilities : {};
  }
}

export function isUnknownMethod(error: unknown): boolean {
  return error instanceof RequestFailure && error.code === METHOD_NOT_FOUND;
}
