import type { ErrorReport } from '../../shared/error-report.ts';
import type { Finding } from '../../shared/findings.ts';
import { LATEST_HANDSHAKE_VERSION } from '../../shared/protocol.ts';
import type { Target } from '../../shared/target.ts';
import { FIRST_ID } from '../client/connection.ts';
import { RequestFailure } from '../client/json-rpc.ts';
import { settleWithin } from '../settle-within.ts';
import { hangFindings } from './hang-findings.ts';
import type { Servers } from './servers.ts';
import { observeStall, type Stall } from './stall.ts';
import { startupFailure, startupSilence } from './startup-errors.ts';
import type { WatchOptions } from './watched-process.ts';
import type { Ready, WatchedServer } from './watched-server.ts';

/** A second attempt that has done nothing for this long has reached the place where the first one hung. */
const IDLE_ON_RETRY_MS = 700;
/** `server/discover` is the first request on a connection. */
const DISCOVER_ID = FIRST_ID;
/** Node's exit code when a top-level `await` can never finish. */
const UNSETTLED_AWAIT = 13;

export type Startup =
  | ({ ready: true; server: WatchedServer; findings: Finding[] } & Ready)
  | { ready: false; error: ErrorReport; findings: Finding[] };

type Attempt = Startup & { worthRetrying?: boolean };

/** Brings a server to its tool list, or says why not. A hang on the way is diagnosed like one in a call. */
export async function startServer(
  servers: Servers,
  target: Target,
  options: Partial<WatchOptions> = {},
): Promise<Startup> {
  const first = await attempt(await servers.launch(target, options), target.protocol, false);
  if (first.ready || !first.worthRetrying) return first;

  // Old servers die of `server/discover`, and a hung Node server needs tracing from its first line to be placed.
  const protocol = target.protocol === 'auto' ? LATEST_HANDSHAKE_VERSION : target.protocol;
  const silent = first.error.code === 'server-silent' || first.findings.length > 0;
  const second = await attempt(
    await servers.launch(target, silent ? { probes: 'tracing' } : options),
    protocol,
    silent,
  );
  if (second.ready) return { ...second, findings: [secondStartFinding(first.error, target)] };
  return second.findings.some(({ location }) => location) || !silent ? second : first;
}

/** Opens a further session with a server at a URL. */
export async function joinServer(
  servers: Servers,
  server: WatchedServer,
  protocol: Target['protocol'],
): Promise<Startup> {
  return attempt(await servers.connectAgain(server), protocol, false);
}

async function attempt(
  server: WatchedServer,
  protocol: Target['protocol'],
  untilIdle: boolean,
): Promise<Attempt> {
  const { process, target } = server;
  const opening = server.open(protocol).catch((error: unknown) => {
    if (error instanceof RequestFailure) return error;
    throw error;
  });
  const idle = untilIdle && process ? [process.resources.untilIdle(IDLE_ON_RETRY_MS)] : [];
  const outcome = await settleWithin(target.startupTimeoutMs, Promise.race([opening, ...idle]));
  if (outcome && !(outcome instanceof RequestFailure))
    return { ready: true, server, findings: [], ...outcome };

  if (outcome?.category === 'Disconnected') await process?.child.exitSoon();
  const error = outcome ? startupFailure(server, outcome) : startupSilence(server);
  const hung = !outcome || process?.child.exit?.code === UNSETTLED_AWAIT;
  const stall = hung ? await observeStall(server, undefined) : undefined;
  const findings = stall ? await hangFindings({ stall: asHang(stall), calls: [] }, server.redactor) : [];
  await server.stop('stuck');

  const placed = findings.some(({ location }) => location);
  const mayBeDiscover =
    protocol === 'auto' &&
    server.step === 'handshake' &&
    (error.code === 'server-exited' || error.code === 'server-silent') &&
    (!placed || (stall?.stacks.some(({ request_ids }) => request_ids.includes(DISCOVER_ID)) ?? false));
  const worthRetrying = process !== undefined && (mayBeDiscover || (!placed && (stall?.incomplete ?? false)));
  return { ready: false, error, findings, worthRetrying };
}

/** Node exits when nothing is left that could end a wait, but to its author that is a hang. */
function asHang(stall: Stall): Stall {
  return stall.exit?.code === UNSETTLED_AWAIT
    ? { ...stall, exit: undefined, busy: false, cpuPct: undefined }
    : stall;
}

function secondStartFinding({ message, stderr }: ErrorReport, { protocol }: Target): Finding {
  const evidence = { observations: [message, 'A second start succeeded.'], stderr };
  if (protocol !== 'auto') {
    return {
      kind: 'unexplained-hang',
      severity: 'error',
      summary: 'The server hung on its first start and not on its second.',
      hint: 'Look for a race, or for slow work that only a first start does. For the latter, raise --startup-timeout.',
      evidence,
    };
  }
  return {
    kind: 'dies-on-discover',
    severity: 'warning',
    summary:
      'The server did not survive server/discover, which newer clients send first. It was restarted without it.',
    hint: `Answer unknown methods with error -32601, or update its SDK. --protocol ${LATEST_HANDSHAKE_VERSION} skips the request.`,
    evidence,
  };
}
