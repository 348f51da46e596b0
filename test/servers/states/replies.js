// What the servers with no SDK answer, and the faults that do not depend on the transport.
export const json = (message, indent) => JSON.stringify({ jsonrpc: '2.0', ...message }, null, indent);

const tool = (name) => ({ name, inputSchema: { type: 'object' }, annotations: { readOnlyHint: true } });
let serial = 0;

const LISTS = {
  'cursor-repeats': (cursor) => ({ tools: [tool(cursor ? 'other' : 'echo')], nextCursor: 'next' }),
  'cursor-ignored': () => ({ tools: [tool('echo'), tool('other')], nextCursor: `c${++serial}` }),
  'cursors-without-end': (cursor) => ({
    tools: cursor ? [] : [tool('echo'), tool('other')],
    nextCursor: `c${++serial}`,
  }),
};
const soundList = (cursor) =>
  cursor ? { tools: [tool('other'), { title: 'no name' }] } : { tools: [tool('echo')], nextCursor: 'next' };

export function outcomeOf({ method, params = {} }, fault) {
  const result = {
    initialize: () => ({ protocolVersion: '2025-06-18', capabilities: { tools: {} } }),
    ping: () => ({}),
    'tools/list': () => (LISTS[fault] ?? soundList)(params.cursor),
    'tools/call': () => ({ content: [{ type: 'text', text: 'hello '.repeat(100) }] }),
  }[method]?.();
  return result ? { result } : { error: { code: -32601, message: 'Method not found' } };
}
