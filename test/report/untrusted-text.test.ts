import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { renderReport } from '../../main/report/render-report.ts';
import { renderTerminal } from '../../main/report/terminal.ts';
import { PATIENT, probe } from '../support/cli.ts';
import { clientFixture } from '../support/servers.ts';

const HOSTILE =
  '<img src=x> [click](http://a.test) @someone \u001b]0;title\u0007\u001b[2J\u009b1m\u202e\r\n# heading ```';
let run: Awaited<ReturnType<typeof probe>>;

beforeAll(async () => {
  const flags = [...PATIENT, '--tool', 'fail', '--args', JSON.stringify({ message: HOSTILE })];
  run = await probe(clientFixture('v1-stdio.js'), flags);
});

test("a server's words are plain text in Markdown", () => {
  const report = readFileSync(join(run.cwd, 'runs', run.result.run_id, 'report.md'), 'utf8');
  expect(report).toContain('\\<img src=x\\> \\[click\\](http:&#8203;//a.test) @&#8203;someone');
  expect(report).not.toMatch(/^# heading/m);
});

test('stderr cannot close its code block', async () => {
  const [finding] = run.result.findings;
  const findings = [{ ...finding, evidence: { observations: [], stderr: '```\n<b>' } }];
  expect(await renderReport({ ...run.result, findings }, 'markdown')).toContain('````text\n```\n<b>\n````');
});

test('no control character reaches the terminal', async () => {
  const location = { file: HOSTILE, line: 1, function: HOSTILE };
  const evidence = { observations: [HOSTILE], stderr: HOSTILE, source: { first_line: 1, lines: [HOSTILE] } };
  const findings = [
    { kind: 'crashed', severity: 'error', summary: HOSTILE, hint: HOSTILE, location, evidence },
  ];
  const shown = await renderReport({ ...run.result, summary: HOSTILE, findings }, 'terminal');
  expect(shown).toContain('<img src=x>');
  expect(shown).not.toMatch(/(?!\n)[\p{Cc}\p{Cf}]/u);
});

test('many findings still fit one screen, and the rest are counted', () => {
  const findings = Array.from({ length: 30 }, (_, index) => ({
    ...run.result.findings[0],
    hint: `hint ${index}`,
  }));
  const shown = renderTerminal({ ...run.result, findings }, { color: false, columns: 80 });
  expect(shown.trimEnd().split('\n').length).toBeLessThan(24);
  expect(shown).toMatch(/The report has \d+ more findings/);
});
