import react from '@vitejs/plugin-react';
import { defineConfig } from 'electron-vite';

export default defineConfig({
  main: {
    build: {
      target: 'node20',
      // One file for a library, and only its used parts, halves the CLI's start-up.
      externalizeDeps: false,
      license: true,
      rolldownOptions: {
        // It runs a script that lies beside it.
        external: ['open'],
        // hdr-histogram-js hides one `require` from bundlers in an `eval`.
        checks: { eval: false },
        input: {
          cli: 'main/cli/index.ts',
          desktop: 'main/desktop/index.ts',
          'desktop-job': 'main/desktop/job-entry.ts',
          'web-job': 'main/web/job-entry.ts',
        },
      },
    },
  },
  preload: {
    // A sandboxed preload cannot be an ES module.
    build: { rolldownOptions: { input: { index: 'preload/index.ts' }, output: { format: 'cjs' } } },
  },
  renderer: {
    root: 'renderer',
    plugins: [react()],
    // The same bundle runs in Electron and in the user's browser.
    build: {
      target: 'es2023',
      cssTarget: ['chrome123', 'firefox120', 'safari17.5'],
      minify: true,
      rolldownOptions: { input: 'renderer/index.html' },
    },
  },
});
