import { z } from 'zod';
import type { Contract } from './contract.ts';
import { MAX_WAIT_MS } from './defaults.ts';
import type { ErrorReport } from './error-report.ts';
import { SIMULATOR_DEFAULTS as DEFAULTS } from './simulator-defaults.ts';

const MAX_SERVERS = 10_000_000;
const MAX_TOOLS = 10_000;

/** A request meets at most one of these. Each has a setting, such as `errorRate`. */
export const CALL_FAULTS = ['error', 'hang', 'disconnect', 'expire', 'throttle', 'malformed'] as const;
export type CallFault = (typeof CALL_FAULTS)[number];
export type Fault = CallFault | 'latency' | 'drop';

export const SIMULATED_METHODS = [
  'initialize',
  'server/discover',
  'subscriptions/listen',
  'ping',
  'tools/list',
  'tools/call',
  'prompts/list',
  'prompts/get',
  'resources/list',
  'resources/templates/list',
  'resources/read',
] as const;
export type SimulatedMethod = (typeof SIMULATED_METHODS)[number];

const whole = z.number().int().min(0);
const share = z.number().min(0).max(1);
const wait = z.number().min(0).max(MAX_WAIT_MS);

export const simulatorSettingsSchema = z.strictObject({
  host: z.string().min(1).default(DEFAULTS.host),
  port: whole.max(65_535).default(DEFAULTS.port),
  /** Serve server 0 on this process's stdin and stdout, in place of HTTP. */
  stdio: z.boolean().default(false),
  /** Left out, it is the default, or 1 with a contract. */
  servers: z.number().int().min(1).max(MAX_SERVERS).optional(),
  minTools: whole.max(MAX_TOOLS).default(DEFAULTS.minTools),
  maxTools: whole.max(MAX_TOOLS).default(DEFAULTS.maxTools),
  minMutationIntervalMs: z.number().min(0).default(DEFAULTS.minMutationIntervalMs),
  maxMutationIntervalMs: z.number().min(0).default(DEFAULTS.maxMutationIntervalMs),
  seed: whole.default(() => Math.floor(Math.random() * 1e9)),
  /** 0 puts a whole list on one page. */
  pageSize: whole.default(DEFAULTS.pageSize),
  /** A file that every server serves in place of random tools. */
  contract: z.string().min(1).optional(),
  staleAfterMs: wait.default(DEFAULTS.staleAfterMs),

  faultyServers: share.default(1),
  /** The methods that meet faults. Empty means all but those that open a connection. */
  faultMethod: z.array(z.string().min(1)).default([]),
  latencyMs: wait.default(0),
  jitterMs: wait.default(0),
  latencyRate: share.default(1),
  errorRate: share.default(0),
  hangRate: share.default(0),
  disconnectRate: share.default(0),
  expireRate: share.default(0),
  throttleRate: share.default(0),
  retryAfterMs: wait.default(DEFAULTS.retryAfterMs),
  malformedRate: share.default(0),
  dropRate: share.default(0),
  dropAfterMs: wait.default(DEFAULTS.dropAfterMs),
});

export type SimulatorSettings = z.input<typeof simulatorSettingsSchema>;

export type SimulatorRequest = Omit<z.infer<typeof simulatorSettingsSchema>, 'contract'> & {
  servers: number;
  contract?: Contract;
};

/** In milliseconds. All are 0 while `count` is. */
export interface Delays {
  count: number;
  mean: number;
  p50: number;
  p99: number;
  max: number;
}

/** The counts are totals since the start. */
export interface SimulatorSummary {
  seed: number;
  servers: number;
  elapsed_ms: number;
  connections: number;
  /** Turned away for want of descriptors. */
  refused_connections: number;
  open_streams: number;
  peak_open_streams: number;
  requests: number;
  notifications: number;
  /** Held for subscribers that are not reading. */
  notifications_waiting: number;
  /** Those that the client has listed or subscribed to. */
  servers_seen: number;
  /** Those of them with a change older than `staleAfterMs` that the client has not listed. */
  stale_servers: number;
  /** The first few. */
  stale_ids: number[];
  /** From a change to the client's next `tools/list`. */
  refresh_ms: Delays;
  /** How late the simulator itself announced changes, which is part of `refresh_ms`. */
  lag_ms: Delays;
  faults: Record<Fault, number>;
}

export interface SimulatorFrame extends SimulatorSummary {
  /** Since the frame before. */
  recent: { requests_per_sec: number; notifications_per_sec: number; refresh_ms: Delays };
}

export type SimulatorEvent =
  | { type: 'listening'; url: string; servers: number; seed: number }
  | { type: 'warning'; warning: ErrorReport }
  | { type: 'frame'; frame: SimulatorFrame };

export interface ToolChange {
  /** Counts from 1 on each server. */
  number: number;
  /** Unix time in milliseconds. */
  at: number;
  kind: 'add' | 'remove' | 'update';
  tool: string;
}

/** One virtual server, as `/server/{id}/state` shows it. */
export interface ServerState {
  id: number;
  tools: unknown[];
  /** The latest, newest first. */
  changes: ToolChange[];
  subscribers: number;
  stale: boolean;
  faulty: boolean;
}

export function fleetUrl(host: string, port: number): string {
  const reachable = { '0.0.0.0': '127.0.0.1', '::': '::1' }[host] ?? host;
  return `http://${reachable.includes(':') ? `[${reachable}]` : reachable}:${port}`;
}

export function serverUrl(fleet: string, id: number): string {
  return `${fleet}/server/${id}/mcp`;
}
