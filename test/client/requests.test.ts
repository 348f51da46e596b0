import fc from 'fast-check';
import { expect, test } from 'vitest';
import { prepareRequest } from '../../main/client/requests.ts';

test('a prepared call is valid JSON-RPC for any arguments and id, in both eras', () => {
  const versions = fc.constantFrom('2025-11-25', '2026-07-28');
  const property = fc.property(versions, fc.jsonValue(), fc.nat(), (version, value, id) => {
    const params = { name: 'tool', arguments: { value } };
    const sent = JSON.parse(
      prepareRequest(version, { method: 'tools/call', params, progress: true }).text(id),
    );
    expect(sent).toMatchObject({
      jsonrpc: '2.0',
      id,
      method: 'tools/call',
      params: { _meta: { progressToken: id } },
    });
    expect(JSON.stringify(sent.params.arguments)).toBe(JSON.stringify({ value }));
  });
  fc.assert(property, { seed: 1 });
});

test.each([
  ['2025-11-25', false, []],
  ['2025-11-25', true, ['_meta']],
  ['2026-07-28', false, ['_meta']],
  ['2026-07-28', true, ['_meta']],
])('a request with no params in %s, with progress %s, has the params %j', (version, progress, keys) => {
  const { params, id } = JSON.parse(prepareRequest(version, { method: 'tools/list', progress }).text(7));
  expect({ id, keys: Object.keys(params) }).toEqual({ id: 7, keys });
});
