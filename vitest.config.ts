import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.{ts,tsx}'],
    globalSetup: 'test/support/global-setup.ts',
    // Tests wait on real servers, and the limit only guards against a test that never ends.
    testTimeout: 90_000,
    hookTimeout: 90_000,
  },
});
