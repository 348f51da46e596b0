const ONE_LINE_WIDTH = 100;

/** A part of a path that does not tell one server from another. */
export const SAYS_NOTHING = /^(?:\.\.?|dist|build|out|lib|src|(?:index|main|server)\.\w+)$/;

export function formatTime(iso: string): string {
  const date = new Date(iso);
  const today = date.toDateString() === new Date().toDateString();
  return date.toLocaleString(
    undefined,
    today ? { timeStyle: 'medium' } : { month: 'short', day: 'numeric', hour: 'numeric', minute: '2-digit' },
  );
}

export function baseName(path: string): string {
  return path.split(/[\\/]/).findLast(Boolean) ?? path;
}

/** JSON on one line where that fits. */
export function formatJson(value: unknown): string {
  const indented = JSON.stringify(value, null, 2);
  const oneLine = indented.replace(/\n\s*/g, ' ');
  return oneLine.length <= ONE_LINE_WIDTH ? oneLine : indented;
}
