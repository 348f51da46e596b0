import { describe, expect, test } from 'vitest';
import { clientFixture, freePort, urlAt } from '../support/servers.ts';
import {
  call,
  cancel,
  client,
  initialize,
  replay,
  reply,
  server,
  text,
  triggers,
  witness,
} from './traces.ts';

const HOUR = { elapsed_ms: 3_600_000 };
const IMPATIENT = { hangThresholdMs: 300, gracePeriodMs: 0 };
const same = (calls: number) => ({
  passed: true,
  divergence_count: 0,
  details: { differences: [] },
  throughput: { successful_requests: calls },
});

describe.concurrent('a replay', () => {
  test('keeps order, overlap, cancellations and notifications, and skips idle time', async () => {
    const result = await replay(
      [
        initialize(0, { sampling: {} }),
        ...[call(1, 'slowly'), reply(1, '1'), call(2, 'count', {}, HOUR), reply(2, '2')],
        ...[call(3, 'hold'), call(4, 'hold'), call(5, 'release'), reply(3, 'released'), reply(5, '2')],
        ...[call(6, 'hold'), cancel(6, 20), client({ method: 'notifications/roots/list_changed' })],
        ...[call(7, 'notified'), reply(7, 'initialized,cancelled,roots/list_changed')],
        ...[call(8, 'greeting'), reply(8, '2025-06-18 sampling')],
        { ...call(9, 'digits'), body: call(9, 'digits', { n: 7 }).body.replace('7', '12345678901234567891') },
        reply(9, '12345678901234567891'),
        client({ id: 10, method: 'ping' }),
      ],
      witness,
    );
    expect(result).toMatchObject({ ...same(8), errors: { total: 1, by_category: { Cancelled: 1 } } });
  });

  test('meets the hang that made the client cancel, and ends there', async () => {
    const result = await replay([call(1, 'hold'), cancel(1, 60_000), call(2, 'count')], witness, IMPATIENT);
    expect(result).toMatchObject({ passed: false, deadlock_count: 1, throughput: { total_requests: 1 } });
    expect(result.notes).toEqual(['The replay ended there, with 1 message not sent.']);
  });

  test("answers the server's requests as recorded, or leaves them open", async () => {
    const asks = (id: number, message: string, answer: object, said: string) => [
      call(id, 'ask', { message }),
      server({ id, method: 'elicitation/create', params: { message } }),
      client({ id, ...answer }),
      reply(id, said),
    ];
    const lines = [
      ...asks(1, 'Sure?', { result: { action: 'accept' } }, '{"action":"accept"}'),
      ...asks(2, 'Sure?', { result: { action: 'cancel' } }, '{"action":"cancel"}'),
      ...asks(3, 'Name?', { error: { code: -1, message: 'No' } }, '"No"'),
    ];
    expect(await replay(lines, witness)).toMatchObject(same(3));
    const { findings } = await replay(lines.slice(0, 2), witness, IMPATIENT);
    expect(findings[0].kind).toBe('waiting-on-client');
  });

  test('lists the replies that differ, and fails only on errors that are new', async () => {
    const lines = [
      ...[call(1, 'echo', { at: 2, rows: [{ id: 2, n: 1 }] }), reply(1, '{"rows":[{"n":1,"id":1}],"at":1}')],
      ...[call(2, 'gone'), server({ id: 2, error: { code: -32602, message: 'Unknown' } })],
    ];
    const [plain, gated, ignored, broken] = await Promise.all([
      replay(lines, witness),
      replay(lines, witness, { failOnDiff: true, ignore: ['$.content[0].text.a'] }),
      replay(lines, witness, { failOnDiff: true, ignore: ['content[*].text.rows', '$.content[0].text.at'] }),
      replay([call(1, 'gone'), reply(1)], witness),
    ]);
    expect(plain).toMatchObject({ passed: true, divergence_count: 1, expected_rejection_count: 1 });
    expect(plain.details.differences).toEqual(
      ['at', 'rows[0].id'].map((path) => ({
        count: 1,
        call: 1,
        name: 'echo',
        path: `$.content[0].text.${path}`,
        recorded: '1',
        replayed: '2',
      })),
    );
    expect(gated).toMatchObject({ passed: false, details: { differences: plain.details.differences } });
    expect(gated.findings).toMatchObject([{ kind: 'reply-differs', severity: 'error' }]);
    expect(ignored).toMatchObject(same(2));
    expect(broken).toMatchObject({ passed: false, summary: '1 of 1 call failed.' });
  });

  test("tells apart mcp-loadtest's workers, which reuse ids and answer in any order", async () => {
    const both = (make: (worker: string) => object) => [make('a'), make('b')];
    const lines = [
      ...both(() => initialize(1)),
      ...both(() => server({ id: 1, result: {} })),
      ...both(() => call(2, 'count')),
      ...both(() => reply(2, '1')),
      ...both((worker) => call(3, 'echo', { worker })),
      ...both((worker) => reply(3, JSON.stringify({ worker }))).reverse(),
    ];
    expect(await replay(lines, witness)).toMatchObject(same(4));
  });

  test('gives each session its own on HTTP', async () => {
    const port = await freePort();
    const lines = [1, 2].flatMap((session) => [
      call(1, 'status', {}, { session }),
      reply(1, 'done', { session }),
    ]);
    const target = { command: triggers('status', '--port', String(port)), url: urlAt(port) };
    expect(await replay(lines, target)).toMatchObject(same(2));
  });

  test('plays a trace of either era to a server of the other', async () => {
    const question = { method: 'elicitation/create', params: { message: 'Sure?' } };
    const handshakeEra = [
      initialize(0, { elicitation: {} }),
      ...[
        client({ id: 1, method: 'logging/setLevel', params: { level: 'info' } }),
        server({ id: 1, result: {} }),
      ],
      ...[
        call(2, 'ask'),
        server({ id: 0, ...question }),
        client({ id: 0, result: { action: 'cancel' } }),
        reply(2, 'cancel'),
      ],
    ];
    const params = {
      name: 'ask',
      arguments: { message: 'Sure?' },
      _meta: { 'io.modelcontextprotocol/protocolVersion': '2026-07-28' },
    };
    const stateless = [
      client({ id: 0, method: 'subscriptions/listen', params: {} }),
      client({ id: 1, method: 'tools/call', params }),
      server({
        id: 1,
        result: { resultType: 'input_required', inputRequests: { q: question }, requestState: 's' },
      }),
      client({
        id: 2,
        method: 'tools/call',
        params: { ...params, inputResponses: { q: { action: 'cancel' } }, requestState: 's' },
      }),
      server({ id: 2, result: { ...text('{"action":"cancel"}'), resultType: 'complete' } }),
    ];
    const [forward, back] = await Promise.all([
      replay(handshakeEra, clientFixture('v2.js', 'stateless')),
      replay(stateless, witness),
    ]);
    expect(forward).toMatchObject({ ...same(1), server: { protocol_version: '2026-07-28' } });
    expect(forward.notes).toEqual([expect.stringContaining('logging/setLevel')]);
    expect(back).toMatchObject({ ...same(1), notes: [expect.stringContaining('subscriptions/listen')] });
  });
});
