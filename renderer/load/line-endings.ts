/** The editor holds every text with line feeds. */
export function withLineFeeds(text: string): string {
  return text.replace(/\r\n?/g, '\n');
}

/** A line that `original` has too ends as it did there, and any other as its first line does. */
export function withEndingsOf(original: string, text: string): string {
  const lines = [...original.matchAll(/([^\r\n]*)(\r\n?|\n|$)/g)].filter(([, , ending]) => ending);
  const usual = lines[0]?.[2] ?? '\n';
  const endings = new Map<string | undefined, (string | undefined)[]>();
  for (const [, line, ending] of lines.toReversed()) {
    if (!endings.get(line)?.push(ending)) endings.set(line, [ending]);
  }
  return text
    .split('\n')
    .map((line, index, all) => (index < all.length - 1 ? line + (endings.get(line)?.pop() ?? usual) : line))
    .join('');
}
