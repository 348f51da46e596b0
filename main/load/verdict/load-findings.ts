import type { Finding } from '../../../shared/findings.ts';
import { countOf, formatMs } from '../../../shared/wording.ts';
import type { LoadRun } from '../engine/load-run.ts';

const SATURATED_SHARE = 0.9;
const NOTABLE_PAUSE_MS = 500;
const STALLS_LISTED = 10;

/** What the numbers of a held load would otherwise hide. */
export function loadFindings(run: LoadRun, closed: boolean): Finding[] {
  const { busyShare } = run.generator;
  if (busyShare === undefined) return [];
  return [
    ...missedFindings(run),
    ...stallFindings(run, closed),
    ...saturationFindings(busyShare, run.watchdog.longestPauseMs),
  ];
}

function missedFindings({ recorder: { missed } }: LoadRun): Finding[] {
  if (missed === 0) return [];
  return [
    {
      kind: 'calls-missed',
      severity: 'error',
      summary: `${countOf(missed, 'call')} fell due with the cap on calls in flight reached, and failed unsent.`,
      hint: 'The server does not keep up with this rate. Lower it, or raise max_in_flight if calls are meant to take this long.',
      evidence: { observations: [] },
    },
  ];
}

function stallFindings({ recorder, series }: LoadRun, closed: boolean): Finding[] {
  const stalls = recorder.stalls.stalls();
  if (stalls.length === 0) return [];
  const longestFirst = stalls.toSorted((a, b) => b.ms - a.ms);
  const totalMs = stalls.reduce((sum, { ms }) => sum + ms, 0);
  const times = stalls.length === 1 ? 'once' : `${stalls.length} times`;
  return [
    {
      kind: 'stall',
      severity: 'warning',
      summary: `The server stalled ${times}, answering nothing for ${formatMs(totalMs)} in all and ${formatMs(longestFirst[0]?.ms ?? 0)} at most.`,
      hint: closed
        ? 'A closed load sends nothing during a stall, so its percentiles hide one. Set a rate to see what steady callers would.'
        : 'Look for blocking work, garbage collection or a lock at those times.',
      evidence: {
        observations: longestFirst
          .slice(0, STALLS_LISTED)
          .map(({ from, ms }) => `No reply for ${formatMs(ms)} from ${series.secsAt(from).toFixed(1)}s on.`),
      },
    },
  ];
}

function saturationFindings(busyShare: number, pauseMs: number): Finding[] {
  if (busyShare < SATURATED_SHARE && pauseMs < NOTABLE_PAUSE_MS) return [];
  const summary =
    pauseMs < NOTABLE_PAUSE_MS
      ? `The load generator was busy ${Math.round(100 * busyShare)}% of the time`
      : `The load generator itself was held up for ${formatMs(pauseMs)}`;
  return [
    {
      kind: 'generator-saturated',
      severity: 'warning',
      summary: `${summary}, so the server may be faster than these numbers.`,
      hint: 'Give the generator a core of its own, or lower the load.',
      evidence: { observations: [] },
    },
  ];
}
