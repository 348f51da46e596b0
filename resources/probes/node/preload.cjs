// NODE_OPTIONS loads this file into every Node process of the server, so any version must be able to parse it.
const { bun, deno, node } = process.versions;

if (process.env.MCP_WORKBENCH_NODE_PROBE && !bun && !deno && Number.parseInt(node, 10) >= 18) {
  try {
    if (require('node:worker_threads').isMainThread) require('./install.cjs').install();
  } catch (_error) {
    // Where the probe is not allowed, as under --permission, the server runs without it.
  }
}
