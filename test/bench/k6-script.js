import { check } from 'k6';
import http from 'k6/http';

const headers = { 'content-type': 'application/json', accept: 'application/json, text/event-stream' };
const params = { name: 'echo', arguments: { message: 'hello' } };
let id = 0;

export default function () {
  const body = JSON.stringify({ jsonrpc: '2.0', id: ++id, method: 'tools/call', params });
  check(http.post(__ENV.URL, body, { headers }).json(), {
    answered: (reply) => reply.id === id && reply.result,
  });
}
