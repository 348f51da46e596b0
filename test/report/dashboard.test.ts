import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Dashboard } from '../../main/cli/dashboard.ts';
import { noCalls } from '../../main/load/engine/no-calls.ts';

beforeEach(() => void vi.stubEnv('TERM', 'xterm'));
afterEach(() => void vi.unstubAllEnvs());

/** As much of a terminal as the dashboard uses. */
function terminal(columns: number, isTTY = true) {
  const lines = [''];
  let [row, column] = [0, 0];
  const write = (chunk) => {
    const pieces = String(chunk)
      .replaceAll('\u001b[', '§')
      .replace(/§\?7[hl]/g, '')
      .matchAll(/§(\d*)([AJK])|./gs);
    for (const [character, count, command] of pieces) {
      if (command === 'A') row -= Number(count);
      else if (command) lines.splice(row, command === 'J' ? lines.length : 1, lines[row].slice(0, column));
      else if (character === '\r') column = 0;
      else if (character === '\n') [row, column] = [row + 1, 0];
      else lines[row] = lines[row].slice(0, column) + character + lines[row].slice(++column);
      lines[row] ??= '';
    }
    return true;
  };
  return { isTTY, columns, rows: 24, hasColors: () => false, write, text: () => lines.join('\n') };
}

function frame(secs: number, rate = 100) {
  const latency_ms = { p50: 1, p95: 2, p99: rate && 3, p999: 4, min: 1, max: 5, mean: 1, count: rate };
  const totals = { ...noCalls(), latency_ms, in_flight: 7 };
  totals.throughput.total_requests = 2_000;
  totals.errors = { total: 20, by_category: { ...totals.errors.by_category, ServerError: 20 } };
  const point = { at_secs: secs, latency_ms, requests_per_sec: rate, rss_mb: 64, cpu_pct: 35 };
  return { at_ms: secs * 1_000, phase: 'calling', point, totals };
}

test('the panel is redrawn in place, below other output, and leaves only that output', () => {
  const screen = terminal(80);
  const dashboard = new Dashboard(screen);
  dashboard.show(frame(1, 50));
  screen.write('a line of stderr\n');
  screen.write(Buffer.from('half a line'));
  dashboard.show(frame(2, 100));
  expect(screen.text().split('\n')).toEqual([
    'a line of stderr',
    'half a line',
    '',
    '2s       2,000 calls, 7 in flight',
    'Rate     100/s      ▄█',
    'p99 now  3ms        ██',
    'So far   p50 1ms, p95 2ms, p99 3ms',
    'Errors   20 (1%): 20 ServerError',
    'Server   64 MB, 35% of a core',
  ]);

  dashboard.close();
  dashboard.show(frame(3));
  screen.write('the summary\n');
  expect(screen.text()).toBe('a line of stderr\nhalf a line\nthe summary\n');
});

test('the panel fits a terminal that shrinks', () => {
  const screen = Object.assign(terminal(80), { rows: 4 });
  const dashboard = new Dashboard(screen);
  for (screen.columns = 80; screen.columns > 1; screen.columns -= 1) {
    dashboard.show(frame(1));
    const lines = screen.text().split('\n');
    expect(lines).toHaveLength(4);
    expect(Math.max(...lines.map(({ length }) => length))).toBeLessThan(screen.columns);
  }
});

test('an interval with no reply has no latency', () => {
  const screen = terminal(80);
  new Dashboard(screen).show(frame(1, 0));
  expect(screen.text()).toContain('p99 now  –\nSo far   no samples');
});

test('without a terminal there are plain lines, which thin out', () => {
  const screen = terminal(80, false);
  const dashboard = new Dashboard(screen);
  for (let secs = 1; secs <= 3_600; secs += 1) dashboard.show(frame(secs));
  const lines = screen.text().split('\n');
  expect(lines[0]).toBe(
    '[3s] 2,000 calls, 7 in flight; 100/s; p50 1ms, p95 2ms, p99 3ms; errors 20 (1%): 20 ServerError; 64 MB, 35% of a core',
  );
  expect(lines[1]).toMatch(/^\[6s\]/);
  expect(lines.length).toBeLessThan(70);
});
