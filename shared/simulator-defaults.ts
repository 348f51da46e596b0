/** Apart from the schema, so that `--help` need not load zod. */
export const SIMULATOR_DEFAULTS = {
  host: '127.0.0.1',
  port: 8080,
  servers: 1_000,
  minTools: 3,
  maxTools: 10,
  minMutationIntervalMs: 5_000,
  maxMutationIntervalMs: 60_000,
  /** A client of mcp-simulator does not page, and that program starts a server with at most 400 tools. */
  pageSize: 1_000,
  staleAfterMs: 5_000,
  dropAfterMs: 5_000,
  retryAfterMs: 1_000,
} as const;
