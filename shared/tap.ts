import type { LoadRequest } from './jobs.ts';
import type { Line } from './line-log.ts';

export const TAP_SCENARIO = 'tap';

export interface TapRequest {
  /** Without `url` it speaks on stdio. With one, it is started so that its stacks can be read. */
  command?: string[];
  url?: string;
  /** Where the proxy listens. By default a free one. */
  port?: number;
  /** The file to write a trace to. */
  trace?: string;
  hangThresholdMs: number;
  gracePeriodMs: number;
}

export type StoredTapRequest = LoadRequest & Pick<TapRequest, 'hangThresholdMs' | 'gracePeriodMs'>;

export function isTapRequest(request: object): request is StoredTapRequest {
  return (request as Partial<LoadRequest>).scenario?.type === TAP_SCENARIO;
}

export interface TrafficPage {
  lines: Line[];
  cursor: number;
}
