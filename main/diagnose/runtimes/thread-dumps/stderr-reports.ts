/** A shell or a build tool adds a line or two after a crash. More means that the server lived on. */
const MAX_LINES_AFTER_CRASH = 5;

/** The text from the last match of a global pattern on. */
export function fromLast(pattern: RegExp, text: string): string | undefined {
  const last = [...text.matchAll(pattern)].at(-1);
  return last && text.slice(last.index);
}

/** The report that begins with `start`, if it is the last thing that the server printed. Frames are indented by a tab. */
export function crashReport(start: RegExp, stderr: string): string | undefined {
  const report = fromLast(start, stderr);
  const linesAfter = report?.slice(report.lastIndexOf('\n\t')).trim().split('\n').slice(1) ?? [];
  return linesAfter.length > MAX_LINES_AFTER_CRASH ? undefined : report;
}
