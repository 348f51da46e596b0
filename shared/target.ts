import { z } from 'zod';
import { MAX_WAIT_MS, STARTUP_TIMEOUT_MS } from './defaults.ts';
import { PROTOCOL_CHOICES, TRANSPORTS } from './protocol.ts';

/** The server under test: a command, a URL, or both to start an HTTP server and wait for it. */
export const targetSchema = z
  .strictObject({
    /** The program and its arguments. No shell runs it. */
    command: z.array(z.string()).min(1).optional(),
    url: z
      .url({ protocol: /^https?$/, error: 'must be a URL that starts with http:// or https://' })
      .optional(),
    env: z.record(z.string(), z.string()).default({}),
    cwd: z.string().optional(),
    headers: z.record(z.string(), z.string()).default({}),
    transport: z.enum(TRANSPORTS).optional(),
    protocol: z.enum(PROTOCOL_CHOICES).default('auto'),
    startupTimeoutMs: z.number().positive().max(MAX_WAIT_MS).default(STARTUP_TIMEOUT_MS),
  })
  .refine(({ command, url }) => command || url, 'needs a command or a URL')
  .refine(({ transport, url }) => transport !== 'http' || url, 'needs a URL for the http transport')
  .refine(({ transport, url }) => transport !== 'stdio' || !url, 'takes no URL with the stdio transport');

export type Target = z.infer<typeof targetSchema>;
export type TargetInput = z.input<typeof targetSchema>;

export function transportOf({ transport, url }: Target): NonNullable<Target['transport']> {
  return transport ?? (url ? 'http' : 'stdio');
}
