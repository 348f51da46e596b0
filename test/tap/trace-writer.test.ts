import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Redactor } from '../../main/redaction/redactor.ts';
import { recordMessage } from '../../main/trace/write-message.ts';
import { TraceWriter } from '../../main/trace/write-trace.ts';
import { traceHeaderSchema, traceLineSchema } from '../../shared/trace.ts';

const HEADER = { run_id: 'R', server: 'node s.js', started_at: '2026-01-01T00:00:00Z' };

test('hides secret arguments and their echoes, and leaves the rest as it was written', () => {
  const redactor = new Redactor([{ value: 'env/s3cr<t', credential: true }]);
  const call = (args: string) =>
    `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"arguments":${args},"_meta":{"progressToken":7}}}`;
  expect(
    recordMessage(call('{"n": 12345678901234567890,"a/b":{"password":"p@ss w0rd"},"pin":4711}'), redactor),
  ).toEqual({
    method: 'tools/call',
    body: call('{"n": 12345678901234567890,"a/b":{"password":"[redacted]"},"pin":"[redacted]"}'),
    redacted: ['/params/arguments/a~1b/password', '/params/arguments/pin'],
  });
  const reply = (text: string) => `{"id":1,"result":{"content":[{"text":"${text}"}]}}`;
  expect(recordMessage(reply('p@ss w0rd, env\\/s3cr\\u003ct'), redactor).body).toBe(
    reply('[redacted], [redacted]'),
  );
  expect(recordMessage('login with p@ss w0rd', redactor).body).toBe('login with [redacted]');
  const deep = call(`${'['.repeat(100_000)}${']'.repeat(100_000)}`);
  expect(recordMessage(deep, redactor)).toMatchObject({ omitted_chars: deep.length });
});

test('writes whole lines up to its limit, and reports a file that cannot be written', async () => {
  const path = join(mkdtempSync(join(tmpdir(), 'trace-')), 'new', 'a.jsonl');
  const writer = new TraceWriter(path, HEADER, 300);
  for (const session of [1, 2, 3, 4, 5, 6]) writer.write('c2s', 1.6, { body: '{}' }, session);
  await writer.close();
  const [header, ...lines] = readFileSync(path, 'utf8')
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(traceHeaderSchema.parse(header).format).toBe('mcp-trace/1');
  expect(lines.map((line) => traceLineSchema.parse(line).session)).toEqual([undefined, 2, 3, 4]);
  expect(writer.problem).toContain('size limit');

  writeFileSync(path, '');
  for (const folder of process.platform === 'linux' ? [path, '/proc/none'] : [path]) {
    const broken = new TraceWriter(join(folder, 'b.jsonl'), HEADER);
    await broken.close();
    expect(broken.problem).toContain('is incomplete');
  }
});
