import { stat } from 'node:fs/promises';
import type { SourceExcerpt } from '../../shared/findings.ts';
import type { Location } from '../../shared/stacks.ts';
import { readTextFile } from '../read-text-file.ts';
import type { Redactor } from '../redaction/redactor.ts';

const LINES_EACH_SIDE = 6;
const MAX_LINE_CHARS = 240;
const MAX_FILE_BYTES = 32 * 1024 * 1024;

/** Only for a server that we started: a location never comes from a remote one. */
export async function sourceAround(
  { file, line }: Location,
  sources: Record<string, string>,
  redactor: Redactor,
): Promise<SourceExcerpt | undefined> {
  const text = sources[file] ?? (await readSource(file));
  const all = text?.replace(/\r?\n$/, '').split(/\r\n?|\n/) ?? [];
  if (line < 1 || line > all.length) return undefined;
  const first = Math.max(1, line - LINES_EACH_SIDE);
  const lines = all.slice(first - 1, line + LINES_EACH_SIDE);
  return { first_line: first, lines: lines.map((source) => redactor.code(source).slice(0, MAX_LINE_CHARS)) };
}

async function readSource(file: string): Promise<string | undefined> {
  const info = await stat(file).catch(() => undefined);
  return info?.isFile() && info.size <= MAX_FILE_BYTES
    ? readTextFile(file).catch(() => undefined)
    : undefined;
}
