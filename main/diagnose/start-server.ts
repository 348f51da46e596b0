import type { ErrorReport } from '../../shared/error-report.ts';
import { WorkbenchError } from '../../shared/errors.ts';
import type { Finding } from '../../shared/findings.ts';
import { LATEST_HANDSHAKE_VERSION } from '../../shared/protocol.ts';
import type { Target } from '../../shared/target.ts';
import { explainByFraming, explainByFurtherStarts } from './further-starts.ts';
import type { Servers } from './servers.ts';
import { type Attempt, attemptStart, explainsStart, failedBy, type Startup } from './start-attempt.ts';
import type { WatchOptions } from './watched-process.ts';
import type { WatchedServer } from './watched-server.ts';

/** Brings a server to its tool list, or says why not. A hang on the way is diagnosed like one in a call. */
export async function startServer(
  servers: Servers,
  target: Target,
  options: Partial<WatchOptions> = {},
): Promise<Startup> {
  let experiments: Promise<Finding | undefined> | undefined;
  const experiment = (): Promise<Finding | undefined> =>
    (experiments ??= explainByFurtherStarts(servers, target));
  const attempt = await startWithRetries(target, options, async (protocol, repeat, how) =>
    attemptStart(await servers.launch(target, how), protocol, repeat, experiment),
  );
  if (attempt.ready || !attempt.neverReplied) return attempt;
  // A server that expects a header may also die of the first line without one.
  const cause = await (attempt.error.code === 'server-exited'
    ? explainByFraming(servers, target)
    : experiment());
  return cause ? failedBy(cause, attempt.error.stderr) : attempt;
}

async function startWithRetries(
  target: Target,
  options: Partial<WatchOptions>,
  attempt: (protocol: Target['protocol'], repeat: boolean, how: Partial<WatchOptions>) => Promise<Attempt>,
): Promise<Attempt> {
  const start = (protocol: Target['protocol'], repeat: boolean, how = options): Promise<Attempt> =>
    attempt(protocol, repeat, how);
  const first = await start(target.protocol, false);
  if (first.ready || !(first.mayBeDiscover || first.needsTracing)) return first;

  // Old servers die of `server/discover`, and a hung Node server needs tracing from its first line to be placed.
  const cautious = target.protocol === 'auto' ? LATEST_HANDSHAKE_VERSION : target.protocol;
  const hung = first.findings.length > 0;
  const second = await start(cautious, hung, hung ? { probes: 'tracing' } : options);
  if (!second.ready) return hung && !second.findings.some(explainsStart) ? first : second;

  // A cold cache or a race would also spare a second start, so the request is blamed only if it fails again.
  await second.server.stop('sound');
  const third = await start(target.protocol, true);
  if (third.ready) return { ...third, findings: [firstStartFinding(first.error)] };
  const last = third.mayBeDiscover ? await start(cautious, false) : third;
  return last.ready ? { ...last, findings: [discoverFinding(first.error)] } : last;
}

/** For a job that has no findings to give: a hang on the way is its error. */
export async function startOrThrow(servers: Servers, target: Target): Promise<Startup & { ready: true }> {
  const startup = await startServer(servers, target);
  if (startup.ready) return startup;
  const hang = startup.findings.find(explainsStart);
  throw new WorkbenchError({ ...startup.error, ...(hang && { message: hang.summary, hint: hang.hint }) });
}

/** Opens a further session with a server at a URL. */
export async function joinServer(
  servers: Servers,
  server: WatchedServer,
  protocol: Target['protocol'],
): Promise<Startup> {
  return attemptStart(await servers.connectAgain(server), protocol);
}

function firstStartFinding({ code, message, stderr }: ErrorReport): Finding {
  const exited = code === 'server-exited';
  return {
    kind: exited ? 'crashed' : 'unexplained-hang',
    severity: 'error',
    summary: `The server ${exited ? 'exited' : 'did not answer in time'} on its first start, and came up on the next two.`,
    hint: 'Look for a race, or for work that only a first start does, such as a download. If that is only slow, raise --startup-timeout.',
    evidence: { observations: [message], stderr },
  };
}

function discoverFinding({ message, stderr }: ErrorReport): Finding {
  return {
    kind: 'dies-on-discover',
    severity: 'warning',
    summary:
      'The server does not survive server/discover, which newer clients send first. It was started without it.',
    hint: `Answer unknown methods with error -32601, or update its SDK. --protocol ${LATEST_HANDSHAKE_VERSION} skips the request.`,
    evidence: {
      observations: [message, 'Two starts with the request failed, and two without it succeeded.'],
      stderr,
    },
  };
}
