import type { Tool } from '../../../shared/jobs.ts';
import { STATELESS_VERSION } from '../../../shared/protocol.ts';
import { isObject, type JsonObject } from '../json-rpc.ts';

const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;
const PLAIN_VALUE = /^(?:[!-~](?:[\t -~]*[!-~])?)?$/;
const LOOKS_ENCODED = /^=\?base64\?.*\?=$/s;

export function versionHeader(version: string): string[] {
  return ['mcp-protocol-version', version];
}

/** The stateless revision repeats parts of each request in headers, so that gateways can route on them. */
export function statelessHeaders(method: string, params: JsonObject, tool: Tool | undefined): string[] {
  const name = params.name ?? params.uri;
  return [
    ...versionHeader(STATELESS_VERSION),
    ...['mcp-method', method],
    ...(typeof name === 'string' ? ['mcp-name', encodeValue(name)] : []),
    ...argumentHeaders(tool?.inputSchema, params.arguments),
  ];
}

function argumentHeaders(schema: unknown, value: unknown): string[] {
  if (!isObject(schema) || value === undefined || value === null) return [];
  const { properties, 'x-mcp-header': name } = schema;
  if (typeof value !== 'object') {
    return typeof name === 'string' && HEADER_NAME.test(name)
      ? [`mcp-param-${name}`, encodeValue(String(value))]
      : [];
  }
  if (!isObject(properties)) return [];
  return Object.entries(value).flatMap(([key, inner]) => argumentHeaders(properties[key], inner));
}

function encodeValue(value: string): string {
  if (PLAIN_VALUE.test(value) && !LOOKS_ENCODED.test(value)) return value;
  return `=?base64?${Buffer.from(value).toString('base64')}?=`;
}
