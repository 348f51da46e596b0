/** Sent as they are, past the client, which only stdio allows. */
export const RAW_PAYLOADS = [
  'EmptyBody',
  'EmptyObject',
  'InvalidJson',
  'MissingJsonRpcVersion',
  'WrongJsonRpcVersion',
  'MissingId',
  'DuplicateId',
] as const;

const CALL_PAYLOADS = [
  'UnknownMethod',
  'NumericMethod',
  'ControlChars',
  'GiantPayload',
  'Nested',
  'NullParams',
  'StringParams',
] as const;

/** Made from the input schema of a tool that the user names. */
export const SCHEMA_PAYLOADS = ['MissingArgument', 'WrongType', 'EdgeValue'] as const;

export const PAYLOADS = [...RAW_PAYLOADS, ...CALL_PAYLOADS, ...SCHEMA_PAYLOADS] as const;

export type Payload = (typeof PAYLOADS)[number];

export const PAYLOAD_BY_SPELLING: ReadonlyMap<string, Payload> = new Map([
  ...PAYLOADS.map((name) => [name, name] as const),
  ...PAYLOADS.map((name) => [name.replace(/\B[A-Z]/g, '_$&').toLowerCase(), name] as const),
  ['missing_jsonrpc_version', 'MissingJsonRpcVersion'],
  ['wrong_jsonrpc_version', 'WrongJsonRpcVersion'],
]);

export function isAmong(payloads: readonly Payload[], payload: Payload | undefined): boolean {
  return payload !== undefined && payloads.includes(payload);
}
