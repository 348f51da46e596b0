import { unescape as unescapeUri } from 'node:querystring';
import { isObject, type JsonObject } from '../../../../shared/json.ts';

function findSchema(node: unknown, isWanted: (schema: JsonObject) => boolean): unknown {
  if (typeof node !== 'object' || node === null) return undefined;
  if (isObject(node) && isWanted(node)) return node;
  for (const child of Object.values(node)) {
    const found = findSchema(child, isWanted);
    if (found) return found;
  }
  return undefined;
}

function follow(start: unknown, pointer: string): unknown {
  let node = start;
  for (const step of pointer.split('/').slice(1)) {
    const name = unescapeUri(step).replaceAll('~1', '/').replaceAll('~0', '~');
    if (typeof node !== 'object' || node === null || !Object.hasOwn(node, name)) return undefined;
    node = (node as JsonObject)[name];
  }
  return node;
}

/** What a `$ref` names within its own document. Nothing is fetched. */
export function resolveReference(root: unknown, reference: string): unknown {
  const [address, fragment = ''] = reference.split('#');
  const document = address
    ? findSchema(root, ({ $id }) => $id === address || String($id).endsWith(`/${address}`))
    : root;
  if (!fragment || fragment.startsWith('/')) return follow(document, fragment);
  return findSchema(
    document,
    ({ $anchor, $dynamicAnchor, $id }) =>
      [$anchor, $dynamicAnchor].includes(fragment) || $id === `#${fragment}`,
  );
}
