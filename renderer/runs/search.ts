import type { RunStatus, RunSummary } from '../../shared/runs.ts';
import { statusLabel } from '../ui/status-icon.tsx';

/** The runs that hold every word, in any case and in any column, or whose id starts with it. */
export function searchRuns(runs: readonly RunSummary[], words: string, verdict?: RunStatus): RunSummary[] {
  const wanted = words.toLowerCase().match(/\S+/g) ?? [];
  return runs.filter(({ id, status, server, tool, scenario, summary }) => {
    if (verdict && status !== verdict) return false;
    if (wanted.length === 0) return true;
    const text = [statusLabel(status), server, tool, scenario, summary].join('\n').toLowerCase();
    return wanted.every((word) => text.includes(word) || id.toLowerCase().startsWith(word));
  });
}
