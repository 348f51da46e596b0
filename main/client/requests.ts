import type { Tool } from '../../shared/jobs.ts';
import type { JsonObject } from '../../shared/json.ts';
import { PRODUCT_NAME, PRODUCT_VERSION } from '../../shared/package.ts';
import { STATELESS_VERSION } from '../../shared/protocol.ts';
import type { PreparedRequest } from './connection.ts';
import { statelessHeaders, versionHeader } from './http/mcp-headers.ts';
import { CLIENT_CAPABILITIES } from './server-requests.ts';

export const CLIENT_INFO = { name: PRODUCT_NAME, version: PRODUCT_VERSION } as const;

const STATELESS_META = {
  'io.modelcontextprotocol/protocolVersion': STATELESS_VERSION,
  'io.modelcontextprotocol/clientInfo': CLIENT_INFO,
  'io.modelcontextprotocol/clientCapabilities': CLIENT_CAPABILITIES,
};
const STATELESS_META_FIELDS = fieldsOf(STATELESS_META);

export interface RequestSpec {
  /** Needs no escaping in JSON. */
  method: string;
  params?: JsonObject;
  /** Ask for progress notifications, with the request's id as their token. */
  progress?: boolean;
  /** The tool being called, whose schema may move arguments into headers. */
  tool?: Tool;
  /** `params.arguments` as one line of JSON, sent as it is. */
  argumentsText?: string;
  /** Added to `_meta` in the stateless revision. */
  statelessMeta?: JsonObject;
}

export interface PreparedCall extends PreparedRequest {
  spec: RequestSpec;
}

/** `version` is undefined for `initialize`, which comes before there is one. */
export function prepareRequest(version: string | undefined, spec: RequestSpec): PreparedCall {
  const { method, params = {}, progress, tool, argumentsText, statelessMeta } = spec;
  const stateless = version === STATELESS_VERSION;
  const headers = stateless ? statelessHeaders(method, params, tool) : version ? versionHeader(version) : [];
  // Pieced together from text, since a load with varied arguments prepares every call.
  const fields = argumentsText
    ? `${fieldsOf({ ...params, arguments: undefined })},"arguments":${argumentsText}`
    : fieldsOf(params);
  const metaFields = statelessMeta
    ? fieldsOf({ ...STATELESS_META, ...statelessMeta })
    : STATELESS_META_FIELDS;
  const start = `{"jsonrpc":"2.0","method":"${method}","params":{${fields}`;
  const meta = `${fields && ','}"_meta":{${stateless ? metaFields : ''}`;
  if (progress) {
    const head = `${start}${meta}${stateless ? ',' : ''}"progressToken":`;
    return { spec, headers, text: (id) => `${head}${id}}},"id":${id}}` };
  }
  const head = stateless ? `${start}${meta}}` : start;
  return { spec, headers, text: (id) => `${head}},"id":${id}}` };
}

function fieldsOf(object: JsonObject): string {
  return JSON.stringify(object).slice(1, -1);
}
