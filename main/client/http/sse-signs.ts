import { RequestFailure } from '../json-rpc.ts';

const REFUSES_POST = new Set<unknown>([400, 404, 405]);
/** A mismatched header, a missing capability and an unsupported version: only the stateless revision has them. */
const STATELESS_ERRORS = new Set<unknown>([-32020, -32021, -32022]);

/** Some HTTP+SSE servers open their stream whatever the method is. */
export class EndpointEventFailure extends RequestFailure {
  constructor() {
    super('Malformed', 'It sent an endpoint event, as an HTTP+SSE server does.');
  }
}

/** Whether an HTTP+SSE server could have answered a Streamable HTTP `initialize` like this. */
export function suggestsSse(failure: unknown): boolean {
  if (failure instanceof EndpointEventFailure) return true;
  return (
    failure instanceof RequestFailure &&
    REFUSES_POST.has(failure.httpStatus) &&
    !STATELESS_ERRORS.has(failure.code)
  );
}
