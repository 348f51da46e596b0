import type { Line } from '../../shared/line-log.ts';

/** Gives the lines that hold `query`, in any case. As a log grows, it reads only the lines that are new. */
export function lineSearch(query: string): (lines: readonly Line[]) => readonly Line[] {
  const pattern = new RegExp(query.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'), 'i');
  let found: Line[] = [];
  let lastRead: Line | undefined;
  return (lines) => {
    if (query === '') return lines;
    const readTo = lastRead ? lines.lastIndexOf(lastRead) : -1;
    const firstKept = lines[0]?.number ?? 0;
    found = [
      ...(readTo < 0 ? [] : found.filter(({ number }) => number >= firstKept)),
      ...lines.slice(readTo + 1).filter(({ text, tag }) => pattern.test(text) || tag === query),
    ];
    lastRead = lines.at(-1);
    return found;
  };
}
