import type { Difference } from '../../../../load/analysis/json-difference.ts';

/** What a server may truthfully say of its own timing and load, which overlap is bound to change. */
const MEASURE = [
  'time|timestamp|uptime|elapsed|took|duration|latency|ms|millis|milliseconds|seconds|secs?|waited',
  'active|busy|running|pending|queued?|waiting|flight|inflight|concurrent|concurrency|idle|available|load',
  'threads?|workers?|pid|pool|conn|connections?|sockets?|memory|rss|heap|cpu|cached?|coalesced',
].join('|');
const NAMED = new RegExp(`\\b(?:${MEASURE})\\b`, 'i');
const IN_TEXT = new RegExp(
  `\\b(?:${MEASURE})\\b[^\\d\\n,;]{0,20}\\d[\\w.]*|\\b\\d[\\d.]{0,20} ?(?:in.)?(?:${MEASURE}|[µun]?s)\\b`,
  'gi',
);

function namesMeasure(path: string): boolean {
  return NAMED.test(path.replace(/([a-z])([A-Z])/g, '$1 $2').replaceAll('_', ' '));
}

function withoutMeasures(text: string): string {
  return text.replaceAll('_', ' ').replace(IN_TEXT, '');
}

export function isMeasure({ path, left, right }: Difference): boolean {
  if (namesMeasure(path)) return true;
  return (
    typeof left === 'string' && typeof right === 'string' && withoutMeasures(left) === withoutMeasures(right)
  );
}
