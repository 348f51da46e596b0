import type { ErrorReport } from '../../shared/error-report.ts';
import { toErrorReport, WorkbenchError } from '../../shared/errors.ts';
import { formatMs } from '../../shared/wording.ts';
import { METHOD_NOT_FOUND, type RequestFailure } from '../client/json-rpc.ts';
import { describeExit } from '../client/process/server-process.ts';
import { redactUrl } from '../redaction/redact-url.ts';
import type { StartupStep, WatchedServer } from './watched-server.ts';
import { describeLostReplies } from './wire-findings.ts';

const MESSAGE_CHARS = 300;

const AWAITED: Record<StartupStep, string> = {
  listen: 'listen at the URL',
  handshake: 'answer the handshake',
  'tools/list': 'list its tools',
};

const HINT_BY_STATUS: Record<number, string> = {
  401: 'Send credentials with --header "Authorization: Bearer …".',
  403: 'Check the credentials in --header, and that the server allows this host name.',
  404: 'Check the path of the URL. Most servers use /mcp.',
  405: 'The URL must take POST, as Streamable HTTP does. Most servers use /mcp.',
};

/** A server that refused, broke off or exited before it was ready. */
export function startupFailure(server: WatchedServer, failure: RequestFailure): ErrorReport {
  const { process, redactor, target, step } = server;
  const stderr = process?.log.tail() || undefined;
  const exit = process?.child.exit;
  const reason = redactor.excerpt(failure.message.replace(/\s+/g, ' '), MESSAGE_CHARS);
  if (failure.cause instanceof WorkbenchError) return { ...toErrorReport(failure.cause), stderr };
  if (exit && !failure.answered) {
    return {
      code: 'server-exited',
      message: [
        `The server ${describeExit(exit)} before it could ${AWAITED[step]}.`,
        ...onStdout(server),
      ].join(' '),
      hint: stderr
        ? 'Its stderr should say why. Run the command alone to try a fix; --cwd and --env set its folder and variables.'
        : 'Check that the command starts an MCP server that keeps reading stdin. For an HTTP server, add --url.',
      stderr,
    };
  }
  if (target.url && !failure.answered) {
    return {
      code: 'connection-failed',
      message: `Cannot reach ${redactUrl(target.url)}. ${reason}`,
      hint: 'Check the URL and that the server is running, or add --server to start it. NODE_EXTRA_CA_CERTS names a private certificate authority.',
      stderr,
    };
  }
  return {
    code: 'handshake-failed',
    message: `The server did not ${AWAITED[step]}. ${reason}`,
    hint: hintForRefusal(server, failure),
    stderr,
  };
}

function hintForRefusal({ step, target }: WatchedServer, { httpStatus = 0, code }: RequestFailure): string {
  if (httpStatus >= 300 && httpStatus < 400)
    return 'Only a 307 or 308 within one origin is followed. Give the final URL.';
  if (HINT_BY_STATUS[httpStatus]) return HINT_BY_STATUS[httpStatus];
  if (step === 'tools/list') {
    return code === METHOD_NOT_FOUND
      ? 'The server offers no tools, so there is none to call.'
      : 'Fix its tools/list handler: every client starts with it.';
  }
  return target.protocol === 'auto'
    ? 'Check that this is an MCP server. If it speaks one revision only, name that with --protocol.'
    : 'Leave out --protocol, and the revision is detected.';
}

/** A server that is alive and says nothing. */
export function startupSilence(server: WatchedServer): ErrorReport {
  const { process, target, step } = server;
  const unheard = `The server did not ${AWAITED[step]} within ${formatMs(target.startupTimeoutMs)}.`;
  const check =
    step === 'listen'
      ? "Check that the URL has the server's port."
      : target.url
        ? 'Check that the URL is its Streamable HTTP endpoint.'
        : 'Check that it speaks MCP on stdio, one JSON message a line, and flushes each reply. For an HTTP server, add --url.';
  return {
    code: 'server-silent',
    message: [unheard, ...describeLostReplies(server), ...onStdout(server)].join(' '),
    hint: `${check} If it is only slow to start, raise --startup-timeout.`,
    stderr: process?.log.tail() || undefined,
  };
}

function onStdout({ connection, redactor }: WatchedServer): string[] {
  const [first] = connection.evidence.noise.samples;
  return first
    ? [`It wrote text that is not JSON-RPC: ${redactor.excerpt(first.trim(), MESSAGE_CHARS)}`]
    : [];
}
