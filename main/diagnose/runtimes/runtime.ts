import type { Stack } from '../../../shared/stacks.ts';

export interface ProbeContext {
  /** A private temporary folder that the probes inside the server share with us. */
  readonly directory: string;
  /** The server's working directory. */
  readonly cwd: string;
  /** The server's live processes, launchers and shells included, parents first. */
  pids(): Promise<number[]>;
  /** The last megabyte of the server's stderr so far. */
  stderr(): string;
}

export interface Capture {
  stacks: Stack[];
  /** The text of files that are not on disk, such as those held only in a source map. */
  sources?: Record<string, string>;
  /** A rerun with `traceEverything` could place calls that this capture cannot. */
  incomplete?: boolean;
  /** Work may be going on that no stack shows. */
  blind?: boolean;
  /** Where a process last started a child that shares its stdin, and when, by `Date.now()`. */
  childStarts?: { stack: Stack; at: number }[];
}

interface LaunchOptions {
  directory: string;
  env: NodeJS.ProcessEnv;
  /** Record all that could place a hang, from the first line on and at any cost in speed. */
  traceEverything: boolean;
}

/**
 * How to get stacks from an unchanged server in one language. Every runtime is asked about every server,
 * so each method returns at once, with nothing, when no process of the tree is its own.
 */
export interface Runtime {
  /** Its `capture` ends the process that it reads. */
  endsProcess?: boolean;
  /** Variables that load the probe into the server. */
  environment?(options: LaunchOptions): Record<string, string>;
  /** Called just before calls that may hang, to start any tracing that costs too much to leave on. */
  arm?(context: ProbeContext): Promise<void>;
  /** The bytes that the server holds after a full collection, which pauses it. */
  weigh?(context: ProbeContext): Promise<number | undefined>;
  /** The stacks of a stalled server. Settles within seconds, whatever state the server is in. */
  capture(context: ProbeContext): Promise<Capture>;
  /** Where a server that has exited died. */
  captureExit?(context: ProbeContext): Promise<Capture>;
}
