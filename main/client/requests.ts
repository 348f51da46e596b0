import type { Tool } from '../../shared/jobs.ts';
import { PRODUCT_NAME, PRODUCT_VERSION } from '../../shared/package.ts';
import { STATELESS_VERSION } from '../../shared/protocol.ts';
import type { PreparedRequest } from './connection.ts';
import { statelessHeaders, versionHeader } from './http/mcp-headers.ts';
import type { JsonObject } from './json-rpc.ts';
import { CLIENT_CAPABILITIES } from './server-requests.ts';

export const CLIENT_INFO = { name: PRODUCT_NAME, version: PRODUCT_VERSION } as const;

const STATELESS_META = {
  'io.modelcontextprotocol/protocolVersion': STATELESS_VERSION,
  'io.modelcontextprotocol/clientInfo': CLIENT_INFO,
  'io.modelcontextprotocol/clientCapabilities': CLIENT_CAPABILITIES,
};

export interface RequestSpec {
  method: string;
  params?: JsonObject;
  /** Ask for progress notifications, with the request's id as their token. */
  progress?: boolean;
  /** The tool being called, whose schema may move arguments into headers. */
  tool?: Tool;
}

/** `version` is undefined for `initialize`, which comes before there is one. */
export function prepareRequest(version: string | undefined, spec: RequestSpec): PreparedRequest {
  const { method, params = {}, progress, tool } = spec;
  const stateless = version === STATELESS_VERSION;
  const headers = stateless ? statelessHeaders(method, params, tool) : version ? versionHeader(version) : [];
  const meta = stateless ? STATELESS_META : undefined;
  if (!progress) {
    const head = withoutEnd({ jsonrpc: '2.0', method, params: { ...params, _meta: meta } }, '}');
    return { headers, text: (id) => `${head},"id":${id}}` };
  }
  const head = withoutEnd(
    { jsonrpc: '2.0', method, params: { ...params, _meta: { ...meta, progressToken: 0 } } },
    '0}}}',
  );
  return { headers, text: (id) => `${head}${id}}},"id":${id}}` };
}

function withoutEnd(message: JsonObject, end: string): string {
  return JSON.stringify(message).slice(0, -end.length);
}
