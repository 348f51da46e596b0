const POLL_MS = 500;

/** Calls back once when a process has gone. Electron gives no event for the end of a parent. */
export function watchProcess(pid: number, onGone: () => void): void {
  const timer = setInterval(() => {
    try {
      process.kill(pid, 0);
    } catch {
      clearInterval(timer);
      onGone();
    }
  }, POLL_MS).unref();
}
