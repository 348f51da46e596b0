// A server with no SDK. Each argument names a fault, and with none it is sound.
import { appendFileSync } from 'node:fs';
import { createInterface } from 'node:readline';

const has = (fault) => process.argv.includes(fault);
const VERSIONS = ['2025-03-26', '2025-06-18'];
const MAX_TEXT = 100;
const inputSchema = { type: 'object', properties: { text: { type: 'string' } }, required: ['text'] };

const send = (message) => process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
const refusal = (code) => ({ error: { code, message: 'Refused' } });
const answer = (text) => ({ result: { content: [{ type: 'text', text }] } });
let version;
let sawBrokenLine = false;

async function callTool({ name, arguments: args }) {
  if (name !== 'echo') return has('any-tool') ? answer('Unknown tool') : refusal(-32602);
  if (args === null && sawBrokenLine && has('two-step-crash')) throw new Error('no arguments');
  if (typeof args === 'string' && has('hangs')) await new Promise(() => {});
  if (typeof args?.text !== 'string') return has('unchecked') ? answer('nothing') : refusal(-32602);
  if (args.text.length > MAX_TEXT && has('overflows')) throw new Error('too long');
  return version === VERSIONS[0] && has('breaks-old') ? refusal(-32000) : answer(args.text);
}

function handle({ method, params }) {
  switch (method) {
    case 'initialize':
      version = VERSIONS.includes(params.protocolVersion) ? params.protocolVersion : VERSIONS.at(-1);
      return {
        result: { protocolVersion: version, capabilities: { tools: {} }, serverInfo: { name: 'plain' } },
      };
    case 'ping':
      return { result: {} };
    case 'tools/list':
      return { result: { tools: [{ name: 'echo', inputSchema }] } };
    case 'tools/call':
      return callTool(params);
    default:
      return refusal(-32601);
  }
}

createInterface({ input: process.stdin }).on('line', async (line) => {
  if (process.env.LINES_FILE)
    appendFileSync(process.env.LINES_FILE, `${process.pid} ${line.slice(0, 300)}\n`);
  let message;
  try {
    message = JSON.parse(line);
  } catch {
    sawBrokenLine = true;
    return send({ id: null, ...refusal(-32700) });
  }
  if (message.jsonrpc !== '2.0') return send({ id: null, ...refusal(-32600) });
  if (message.id === undefined || (message.method === 'server/discover' && has('ignores-discover'))) return;
  send({ id: message.id, ...(await handle(message)) });
});
