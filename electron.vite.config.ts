import react from '@vitejs/plugin-react';
import { defineConfig } from 'electron-vite';

export default defineConfig({
  main: {
    build: {
      target: 'node20',
      rolldownOptions: {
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
