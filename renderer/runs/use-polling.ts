import { useEffect } from 'react';

/** Refreshes now and again, one request at a time. A run made in a terminal reaches the page only this way. */
export function usePolling(refresh: () => Promise<void>, everyMs: number): void {
  useEffect(() => {
    let timer: number | undefined;
    let mounted = true;
    async function poll(): Promise<void> {
      await refresh();
      if (mounted) timer = window.setTimeout(poll, everyMs);
    }
    void poll();
    return () => {
      mounted = false;
      clearTimeout(timer);
    };
  }, [refresh, everyMs]);
}
