import { useEffect, useState } from 'react';
import type { ErrorReport } from '../../shared/error-report.ts';
import { toErrorReport } from '../../shared/errors.ts';
import type { StoredRun } from '../../shared/runs.ts';
import { call } from '../api/client.ts';
import type { MeasuredRun } from '../run/measures.tsx';
import { fromStoredRun } from '../run/run-state.ts';

interface Followed {
  stored?: Pick<StoredRun, 'scenario' | 'server'>;
  run?: MeasuredRun;
  error?: ErrorReport;
}

/** A run from the store, kept up to date until it ends. */
export function useStoredRun(id: string): Followed {
  const [followed, setFollowed] = useState<Followed>({});
  useEffect(() => {
    const abort = new AbortController();
    const onEvent = (stored: StoredRun): void => {
      if (abort.signal.aborted) return;
      const points = stored.frames.flatMap(({ point }) => point ?? []);
      setFollowed(({ run }) => ({
        stored: { scenario: stored.scenario, server: stored.server },
        run: {
          ...fromStoredRun(stored, run),
          series: points.length > 0 ? [...(run?.series ?? []), ...points] : run?.series,
        },
      }));
    };
    call('runs.follow', { id }, { signal: abort.signal, onEvent }).catch((error: unknown) =>
      setFollowed({ error: toErrorReport(error) }),
    );
    return () => abort.abort();
  }, [id]);
  return followed;
}
