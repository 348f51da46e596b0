// Usage: scripted.js FILE
// Answers each method from the file: a list of pages, "hang", "exit" or "fail". Any other request ends it.
import { readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';

const { greeting, ...methods } = JSON.parse(readFileSync(process.argv[2], 'utf8'));
const send = (id, outcome) => console.log(JSON.stringify({ jsonrpc: '2.0', id, ...outcome }));

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  const script = methods[method];
  if (id === undefined || script === 'hang') continue;
  if (script === 'exit' || !/^(initialize|server\/discover|.*\/list)$/.test(method)) process.exit(3);
  if (method === 'initialize') {
    const { protocolVersion } = params;
    send(id, { result: { protocolVersion, serverInfo: { name: 'scripted', version: '1' }, ...greeting } });
  } else if (script === 'fail') send(id, { error: { code: -32603, message: 'database is down' } });
  else if (script) send(id, { result: script[Number(params?.cursor ?? 0)] });
  else send(id, { error: { code: -32601, message: 'Method not found' } });
}
