import fc from 'fast-check';
import { expect, test } from 'vitest';
import { joinCommand, splitCommand } from '../../shared/command-line.ts';
import { parseDuration } from '../../shared/duration.ts';
import { formatEntryReference } from '../../shared/entry-reference.ts';
import { probeRequestSchema } from '../../shared/jobs.ts';
import { probeCommandLine, snapshotCommandLine } from '../../shared/run-commands.ts';
import { targetSchema } from '../../shared/target.ts';

test.each([false, true])('splitting undoes joining (windows: %s)', (windows) => {
  const word = fc.oneof(fc.string(), fc.constantFrom('|', '&&', 'C:\\My Files\\a.py', "it's", 'é'));
  const property = fc.property(fc.array(word, { minLength: 1 }), (words) => {
    expect(splitCommand(joinCommand(words), { windows })).toEqual(words);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test('on Windows a backslash belongs to the path', () => {
  expect(splitCommand('C:\\py\\python.exe "\\\\host\\My Files\\a.py"', { windows: true })).toEqual([
    'C:\\py\\python.exe',
    '\\\\host\\My Files\\a.py',
  ]);
});

test('the command for a request has what differs from the defaults, and no secret', () => {
  const target = { command: ['python', 'my server.py'], env: { KEY: 'hush' } };
  const request = probeRequestSchema.parse({ target, tool: 'find', args: { q: 1 }, gracePeriodMs: 1_500 });
  expect(splitCommand(probeCommandLine(request))).toEqual([
    ...['mcp-workbench', 'deadlock-probe', '--server', "python 'my server.py'", '--env', 'KEY'],
    ...['--tool', 'find', '--args', '{"q":1}', '--grace-period', '1500ms'],
  ]);
});

test.each([
  ['500ms', 500],
  ['1m 30s', 90_000],
  ['1m30s', 90_000],
  ['1.5 seconds', 1_500],
  ['0', 0],
])('%s is %d ms', (text, ms) => expect(parseDuration(text, 'x')).toBe(ms));

test.each(['', '5', '-1s', '2 fortnights', '1,5s', '1s and more'])('"%s" is not a duration', (text) => {
  expect(() => parseDuration(text, 'x')).toThrow('not a duration');
});

test('the command for an imported server leaves its secrets to --from', () => {
  const env = { TOKEN: formatEntryReference({ client: 'cursor', name: 'notes' }), LEVEL: 'debug' };
  expect(snapshotCommandLine(targetSchema.parse({ command: ['node', 'notes.js'], env }), 'out.json')).toBe(
    "mcp-workbench snapshot --from cursor:notes --server 'node notes.js' --env LEVEL -o out.json",
  );
});
