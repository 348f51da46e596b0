import { STATUS_CODES } from 'node:http';
import { WorkbenchError } from '../../../shared/errors.ts';
import { failureFromError, isObject, parseJson, RequestFailure } from '../json-rpc.ts';
import type { Exchange } from './exchange.ts';

/** Why an exchange ended without the reply to its request. */
export function httpFailure(exchange: Exchange, error: Error | undefined): RequestFailure {
  if (error instanceof WorkbenchError)
    return new RequestFailure('Malformed', error.message, { cause: error });
  if (error) {
    const reason = error.message || (error as NodeJS.ErrnoException).code;
    return new RequestFailure('Disconnected', `The connection failed: ${reason}`, { cause: error });
  }
  const { status: httpStatus, headers } = exchange;
  if (exchange.isEventStream)
    return new RequestFailure('Disconnected', 'The event stream ended before the reply.');
  const body = exchange.body();
  if (httpStatus < 300) {
    const type = headers['content-type'] ?? 'no content type';
    return new RequestFailure(
      'Malformed',
      `HTTP ${httpStatus} (${type}) holds no reply to the request: ${body}`,
    );
  }
  const reply = parseJson(body);
  if (isObject(reply) && isObject(reply.error) && typeof reply.error.code === 'number') {
    return failureFromError(reply.error, httpStatus);
  }
  const detail = httpStatus < 400 ? `to ${String(headers.location).split('?')[0]}` : body;
  const message = `HTTP ${httpStatus} ${STATUS_CODES[httpStatus] ?? ''}${detail ? `: ${detail}` : ''}`;
  return new RequestFailure('ServerError', message, { httpStatus });
}
