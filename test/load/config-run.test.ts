import { expect, test } from 'vitest';
import { runConfig, serverTable } from '../support/load.ts';
import { clientFixture } from '../support/servers.ts';

test('a config is run and judged by its thresholds', async () => {
  const { code, result } = await runConfig({
    server: serverTable(clientFixture('v1-stdio.js')),
    scenario: { type: 'sustained', tool: 'echo', args: { text: 'a' }, duration: '300ms' },
    thresholds: { p99_latency: '1ns', hang_timeout: '30s' },
  });
  expect(code).toBe(1);
  expect(result.throughput.successful_requests).toBeGreaterThan(0);
  expect(result.threshold_violations).toMatchObject([{ metric: 'p99_latency' }]);
});
