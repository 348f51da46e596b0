// Usage: stdio.js [FAULT] [METHOD]. With no fault it is sound. With a method, only replies to that are spoiled.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { json, outcomeOf } from './replies.js';

const [fault, only] = process.argv.slice(2);
const write = (text) => process.stdout.write(text);
const send = (message) => write(`${json(message)}\n`);
const progress = (progressToken) =>
  send({ method: 'notifications/progress', params: { progressToken, progress: 1 } });
const held = [];
const answers = new Map();
let counter = 0;
let latestId;

const WRITERS = {
  'no-newline': (reply) => write(json(reply)),
  'held-until-eof': (reply) => held.push(reply),
  framed: (reply) => write(`Content-Length: ${json(reply).length}\r\n\r\n${json(reply)}`),
  indented: (reply) => write(`${json(reply, 2)}\n`),
  'string-id': (reply) => send({ ...reply, id: String(reply.id) }),
  'null-id': (reply) => send({ ...reply, id: null }),
  'no-id': (reply) => send({ ...reply, id: undefined }),
  'own-counter': (reply) => send({ ...reply, id: ++counter }),
  'shared-id': (reply) => sleep(20).then(() => send({ ...reply, id: latestId })),
  twice: (reply) => [reply, reply].forEach(send),
  async 'in-pieces'(reply) {
    for (const piece of `${json(reply)}\n`.match(/.{1,100}/gs)) await nextTurn(write(piece));
  },
};

function askForRoots() {
  const id = `ask-${++counter}`;
  send({ id, method: 'roots/list' });
  return new Promise((resolve) => answers.set(id, resolve)); // stuck: roots
}

async function runChild(stdin) {
  const child = spawn('sort', { stdio: [stdin, 'ignore', 'ignore'] });
  await once(child, 'exit'); // stuck: child
}

const TOOLS = {
  sound: () => Promise.all([askForRoots(), runChild('ignore')]),
  asks: askForRoots,
  serial: askForRoots,
  'reading-child': () => runChild('inherit'),
  async 'harmless-child'() {
    spawn(process.execPath, ['-e', 'setTimeout(() => {}, 600_000)'], { stdio: 'inherit' });
    await new Promise(() => {}); // stuck: beside a child
  },
  'freed-by-shutdown': () => once(process.stdin, 'end'),
  'stderr-flood': () => new Promise((resolve) => process.stderr.write('debug\n'.repeat(40_000), resolve)),
  'unknown-token': () => progress('mine'),
};

async function handle(message) {
  const { id, method, params } = message;
  if (!method) return answers.get(id)?.();
  if (id === undefined && fault === 'serial-at-start') return askForRoots();
  if (id === undefined) return fault === 'answers-notifications' && send({ id: null, ...outcomeOf(message) });
  latestId = id;
  if (method === 'initialize' && fault === 'slow-start') await sleep(2_500);
  if (method === 'tools/call') {
    progress(params._meta.progressToken);
    await TOOLS[fault ?? 'sound']?.();
  }
  const spoiled = (only ?? method) === method && WRITERS[fault];
  (spoiled || send)({ id, ...outcomeOf(message, fault) });
  if (method === 'tools/call' && fault === 'late-progress') progress(params._meta.progressToken);
}

// The child has taken the handshake by the time that the server reads.
if (fault === 'child-at-start') await once(spawn('cat', { stdio: ['inherit', 'pipe'] }).stdout, 'data');

for await (const line of createInterface({ input: process.stdin })) {
  const handled = handle(JSON.parse(line));
  if (fault?.startsWith('serial')) await handled;
}
held.forEach(send);
