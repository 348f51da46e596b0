import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.{ts,tsx}'],
    globalSetup: 'test/support/global-setup.ts',
    // Most of a test's time is spent waiting, so there can be more workers than cores.
    maxWorkers: 3,
    // Enough to keep two cores busy. More would only starve the servers that are being judged.
    maxConcurrency: 3,
    // Tests wait on real servers, and the limit only guards against a test that never ends.
    testTimeout: 90_000,
    hookTimeout: 90_000,
  },
});
