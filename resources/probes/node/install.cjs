const { realpathSync } = require('node:fs');
const { join } = require('node:path');
const { Worker } = require('node:worker_threads');
const { reportExit } = require('./exit-report.cjs');
const { probeFiles } = require('./files.cjs');
const trace = require('./promise-trace.cjs');
const { onRequestParsed } = require('./requests.cjs');
const { createSharedState } = require('./shared-state.cjs');
const { hasSharedStdin, watchChildren } = require('./shared-stdin.cjs');
const { recordSyncCalls } = require('./sync-calls.cjs');

const LAUNCHER = /[\\/]node_modules[\\/](npm|pnpm|yarn|corepack|tsx|cross-env|nodemon)[\\/]/;

/** Long enough to see a polling loop go round. */
const OBSERVATION_MS = 80;

function install() {
  const entry = entryFile();
  if (LAUNCHER.test(entry)) return;

  const directory = process.env.MCP_WORKBENCH_NODE_PROBE ?? '';
  const traceEverything = process.env.MCP_WORKBENCH_NODE_TRACE === 'everything';
  const armsItself = process.env.MCP_WORKBENCH_NODE_TRACE === 'bursts';
  const files = probeFiles(directory);
  const state = createSharedState();

  const watcher = new Worker(join(__dirname, 'watcher.cjs'), {
    workerData: { directory, buffer: state.buffer, traceEverything },
    // None of the server's own preloads, and no pipe to its stdout.
    env: {},
    execArgv: [],
    stdout: true,
    stderr: true,
  });
  watcher.on('error', () => files.take('process'));
  watcher.on('message', (/** @type {'arm' | 'weigh' | 'observe'} */ command) => {
    if (command === 'arm') {
      trace.arm();
      files.write('armed', true);
    } else if (command === 'weigh') {
      files.write('weight', require('./live-heap.cjs').liveBytes());
    } else {
      watcher.postMessage({ event: 'responsive' });
      observe((observation) => watcher.postMessage({ event: 'observed', observation }));
    }
  });
  watcher.unref();

  let serves = false;
  onRequestParsed((id) => {
    if (armsItself) trace.armAfterPause();
    trace.readRequest(id);
    if (serves) return;
    serves = true;
    files.write('serves', true);
    // What the server starts from here on is a tool's child, which need not pay for a probe.
    if (!traceEverything) delete process.env.MCP_WORKBENCH_NODE_PROBE;
  });
  recordSyncCalls(state, trace.spend);
  watchChildren((stack) => files.write('child', { stack, at: Date.now() }));
  reportExit((report) => files.write('exit', { ...report, sharedStdin: hasSharedStdin() }));
  if (traceEverything) trace.startUnlimited();
  files.write('process', { entry });
}

function entryFile() {
  try {
    return realpathSync.native(require.resolve(process.argv[1] ?? ''));
  } catch {
    return '';
  }
}

/** @param {(observation: import('./types.js').Observation) => void} done */
function observe(done) {
  const { performance } = require('node:perf_hooks');
  const start = performance.eventLoopUtilization();
  trace.resume();
  setTimeout(() => {
    const busy = performance.eventLoopUtilization(start).utilization > 0.6;
    done({ busy, trace: trace.snapshot() });
  }, OBSERVATION_MS);
}

module.exports = { install };
