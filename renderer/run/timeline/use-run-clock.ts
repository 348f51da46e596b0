import { useEffect, useState } from 'react';

const TICK_MS = 50;

/** The run's clock. It runs on between frames, so that bars grow smoothly, and never goes back while it runs. */
export function useRunClock(lastFrameMs: number, running: boolean): number {
  const [clock, setClock] = useState(0);
  useEffect(() => {
    if (!running) return;
    const origin = performance.now() - lastFrameMs;
    const timer = setInterval(
      () => setClock((shown) => Math.max(shown, performance.now() - origin)),
      TICK_MS,
    );
    return () => clearInterval(timer);
  }, [lastFrameMs, running]);
  return running ? Math.max(clock, lastFrameMs) : lastFrameMs;
}
