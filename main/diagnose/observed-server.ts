import type { Target } from '../../shared/target.ts';
import type { Connection } from '../client/connection.ts';
import type { ServerProcess } from '../client/process/server-process.ts';
import type { Transport } from '../client/transport.ts';
import type { Redactor } from '../redaction/redactor.ts';
import type { WatchedProcess } from './watched-process.ts';

export interface ObservedConnection extends Pick<Connection, 'evidence' | 'pendingIds' | 'wasSent'> {
  readonly transport: Pick<Transport, 'name' | 'unfinished'> & {
    server?: Pick<ServerProcess, 'sharedStdin'>;
  };
}

export interface ObservedProcess
  extends Pick<WatchedProcess, 'log' | 'resources' | 'captureStacks' | 'captureExit'> {
  readonly child: Pick<ServerProcess, 'exit' | 'tree'>;
}

/** All that a diagnosis reads. It sends nothing, so the requests may as well be another client's. */
export interface ObservedServer {
  readonly target: Target;
  readonly redactor: Redactor;
  readonly connection: ObservedConnection;
  readonly process: ObservedProcess | undefined;
  /** By `Date.now()`. */
  readonly readySince: number;
  readonly stderrBytesAtReady: number;
}
