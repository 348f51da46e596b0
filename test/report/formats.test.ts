import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { beforeAll, expect, test } from 'vitest';
import { z } from 'zod';
import { emptyResult } from '../../main/load/verdict/empty-result.ts';
import { renderReport } from '../../main/report/render-report.ts';
import { renderTerminal } from '../../main/report/terminal.ts';
import { INTERRUPTED } from '../../shared/errors.ts';
import { runResultSchema } from '../../shared/run-result.ts';
import { REPORT_FORMATS } from '../../shared/runs.ts';
import { usePages } from '../e2e/browser.ts';
import { runCli } from '../support/cli.ts';
import { projectRoot, serverFile } from '../support/files.ts';
import { runConfig, serverTable } from '../support/load.ts';
import { describeWith } from '../support/requirements.ts';
import { EVENTUALLY } from '../support/servers.ts';
import { withHostileText } from './hostile.ts';

let run: Awaited<ReturnType<typeof runConfig>>;
const pathOf = (...names: string[]) => join(run.cwd, 'runs', run.result.run_id, ...names);
const read = (name: string) => readFileSync(pathOf(name), 'utf8');

// One run with phases, an operation that never succeeds, and a threshold met and one missed.
beforeAll(async () => {
  run = await runConfig({
    server: serverTable([process.execPath, serverFile('load', 'server.js')]),
    scenario: {
      type: 'spike',
      tool_calls: [{ name: 'echo' }, { name: 'refuse', args: { every: 1 } }],
      baseline_rate: 40,
      spike_rate: 80,
      warmup: '600ms',
      spike_duration: '600ms',
      cooldown: '600ms',
    },
    thresholds: { p99_latency: '1m 30s', error_rate: 0.01, hang_timeout: '1m' },
    output: { formats: [...REPORT_FORMATS] },
  });
});

test('a run writes a file for each format, and export picks the same by extension', async () => {
  const files = ['junit.xml', 'metrics.json', 'metrics.prom', 'report.html', 'report.md'];
  expect(readdirSync(pathOf()).sort()).toEqual(files);
  for (const file of ['junit.xml', 'metrics.prom', 'report.html']) {
    await runCli(['export', 'latest', '--out', file], { cwd: run.cwd });
    expect(readFileSync(join(run.cwd, file), 'utf8')).toBe(read(file));
  }
});

test('the terminal and Markdown give the same measures and tables', () => {
  const { errors } = run.result;
  const terminal = renderTerminal(run.result, { color: false, columns: 80 });
  expect(terminal.split('\n').filter((line) => line.length > 80)).toEqual([]);
  for (const report of [terminal, read('report.md').replace(/[|*\\]/g, '')]) {
    expect(report).toMatch(/^ ?Grade +F/m);
    expect(report).toMatch(/^ ?Latency +p50 \S+, p95 \S+, p99 \S+, p99\.9 /m);
    expect(report).toContain(`%): ${errors.total} ServerError`);
    expect(report).toMatch(/^ ?Process +[\d.]+ MB at peak/m);
    expect(report).toMatch(/^ ?Coverage +2 of \d+ tools; not called: /m);
    expect(report).toMatch(/p99_latency +<= 1m 30s +\S+ +met/);
    expect(report).toMatch(/error_rate +<= 1% +[\d.]+% +missed/);
    expect(report).toMatch(/spike \(80 a second\) /);
    expect(report).toMatch(new RegExp(`refuse +${errors.total} +100% +– +– +– +–`));
  }
});

test('a latency without samples is never a time, and a stopped run is a partial report', async () => {
  const { latency_ms } = run.result.operations.find(({ name }) => name === 'refuse');
  const stopped = {
    ...run.result,
    ...{ latency_ms, latency_histogram: undefined, phases: [], operations: [], thresholds: [], notes: [] },
    error: INTERRUPTED,
  };
  for (const format of ['terminal', 'markdown', 'html', 'junit'] as const) {
    const report = await renderReport(stopped, format);
    expect(report, format).toContain('This report is partial');
    expect(report, format).toContain('no samples');
    expect(report, format).not.toMatch(/\b0ms/);
  }
  expect(await renderReport(stopped, 'prometheus')).not.toContain('quantile');
});

test('the published schema is current, and real results satisfy it', async () => {
  const file = join(projectRoot, 'resources', 'schemas', 'result.schema.json');
  // As input, the schema lets a later version add fields.
  const generated = z.toJSONSchema(runResultSchema.meta({ title: 'metrics.json' }), { io: 'input' });
  if (process.env.UPDATE_SCHEMAS) writeFileSync(file, JSON.stringify(generated, null, 2));
  const published = JSON.parse(readFileSync(file, 'utf8'));
  expect(published, 'Run this test with UPDATE_SCHEMAS=1, then "npm run format".').toEqual(generated);

  const validate = new Ajv2020({ validateFormats: false, allowUnionTypes: true }).compile(published);
  const result = JSON.parse(read('metrics.json'));
  validate(result);
  expect(validate.errors).toBeNull();
  expect(validate({ ...result, latency_ms: {} })).toBe(false);
});

describeWith('promtool', 'Prometheus text', (promtool) => {
  const check = (input: string) => spawnSync(promtool, ['check', 'metrics'], { input, encoding: 'utf8' });

  test('it passes promtool, whatever the server sent', async () => {
    const hostile = await renderReport(withHostileText(run.result), 'prometheus');
    for (const metrics of [read('metrics.prom'), hostile]) {
      expect(check(metrics)).toMatchObject({ status: 0, stdout: '', stderr: '' });
    }
  });

  test('it is in seconds and bytes', () => {
    const value = (series: string) =>
      Number(read('metrics.prom').split(`\nmcp_workbench_${series} `)[1].split('\n')[0]);
    const { latency_ms, process: usage, errors } = run.result;
    expect(value('latency_seconds{scenario="spike",quantile="0.99"}')).toBeCloseTo(latency_ms.p99 / 1e3, 9);
    expect(value('server_peak_memory_bytes{scenario="spike"}')).toBe(Math.round(usage.peak_rss_mb * 2 ** 20));
    expect(value('errors_total{scenario="spike",category="ServerError"}')).toBe(errors.total);
    expect(value('run_passed{scenario="spike"}')).toBe(0);
  });
});

describeWith('Chromium', 'reports in a browser', (chromium) => {
  const newPage = usePages(chromium);

  test('the HTML report draws its charts under one cursor, and asks for nothing', async () => {
    const { page } = await newPage();
    const requests = [];
    page.on('request', (request) => requests.push(request.url()));
    await page.goto(pathToFileURL(pathOf('report.html')).href);

    const overTime = page.getByRole('region', { name: 'Over time' });
    await overTime.locator('.u-over').first().hover();
    await overTime.getByText(/^\s*[\d.]+ MB$/).waitFor();
    const { charts, phases } = JSON.parse(await overTime.locator('.charts').getAttribute('data-charts'));
    expect(phases.map(({ name }) => name)).toEqual(['warmup', 'spike', 'cooldown']);
    expect(charts.flatMap(({ limits = [] }) => limits)).toMatchObject([
      { value: 90_000, met: true },
      { value: 1, met: false },
    ]);
    expect(await page.locator('canvas').count()).toBe(charts.length + 1);
    expect(requests).toEqual([page.url()]);
  });

  test("a server's words stay text in HTML, and the policy runs no other script", async () => {
    const { page, errors } = await newPage();
    await page.setContent(await renderReport(withHostileText(run.result), 'html'));
    expect(await page.locator('h1').textContent()).toContain('<img src=x>');
    expect(await page.locator('.marked').first().textContent()).toContain('</script>');
    expect(await page.locator('img').count()).toBe(0);
    expect(errors).toEqual([]);

    await page.addScriptTag({ content: 'document.title = "ran"' }).catch(() => {});
    await expect.poll(() => errors.join(), EVENTUALLY).toContain('Content Security Policy');
    errors.length = 0;
    expect(await page.title()).not.toBe('ran');
  });

  test('JUnit is well-formed, and fails exactly the runs that failed', async () => {
    const { page } = await newPage();
    const casesOf = async (result) =>
      page.evaluate(
        (xml) => {
          const parsed = new DOMParser().parseFromString(xml, 'text/xml');
          if (parsed.querySelector('parsererror')) throw new Error(parsed.documentElement.textContent);
          const names = (selector) =>
            [...parsed.querySelectorAll(selector)].map((node) => node.getAttribute('name'));
          const { tests, failures } = parsed.documentElement.attributes;
          return {
            all: names('testcase'),
            failed: names('testcase:has(failure)'),
            counts: [+tests.value, +failures.value],
          };
        },
        await renderReport(result, 'junit'),
      );

    const real = await casesOf(run.result);
    expect(real.all).toEqual(expect.arrayContaining(['p99_latency <= 1m 30s', 'call-failed in refuse']));
    expect(real.failed).toEqual(['spike', 'error_rate <= 1%']);
    expect(real.counts).toEqual([real.all.length, 2]);
    expect(new Set((await casesOf(withHostileText(run.result))).failed).size).toBe(4);
    const nothing = emptyResult({ id: run.result.run_id, startedAt: run.result.started_at }, 0);
    expect((await casesOf({ ...nothing, error: INTERRUPTED })).counts).toEqual([1, 1]);
    expect((await casesOf({ ...nothing, passed: true })).counts).toEqual([1, 0]);
  });
});
