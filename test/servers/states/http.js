// Usage: http.js PORT. The path of the URL names the fault, and /sound has none.
import { createServer } from 'node:http';
import { json as readJson } from 'node:stream/consumers';
import { json, outcomeOf } from './replies.js';

const STREAM = { 'content-type': 'text/event-stream' };
const JSON_BODY = { 'content-type': 'application/json' };
const REDIRECTS = { '/moved': 307, '/moved-for-get': 301 };

createServer(async (request, response) => {
  const { url } = request;
  if (REDIRECTS[url]) return response.writeHead(REDIRECTS[url], { location: '/sound' }).end();
  if (request.method !== 'POST') return response.writeHead(405).end();
  const message = await readJson(request);
  const { id, method } = message;
  if (id === undefined && url === '/answers-notifications')
    return response.writeHead(200, JSON_BODY).end(json({ result: {} }));
  if (id === undefined) return response.writeHead(202).end();

  const reply = { id, ...outcomeOf(message) };
  const event = `: comment\n\ndata: ${json({ method: 'notifications/message' })}\n\ndata: ${json(reply)}\n`;
  const fault = method === 'tools/call' || url.endsWith('-at-start') ? url.replace('-at-start', '') : '';
  if (fault === '/string-id') response.writeHead(200, JSON_BODY).end(json({ ...reply, id: String(id) }));
  else if (fault === '/left-open') response.writeHead(200, STREAM).write(event);
  else response.writeHead(200, STREAM).end(fault === '/cut-off' ? event : `${event}\n`);
}).listen(Number(process.argv[2]), '127.0.0.1');
