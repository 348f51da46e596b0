import type { JsonObject } from '../../shared/json.ts';
import { RequestFailure } from './json-rpc.ts';

const MAX_PAGES = 10_000;
/** A server that filters its list may give some pages with nothing on them. */
const MAX_PAGES_WITHOUT_NEWS = 100;

export interface PagingLoop {
  cause: 'cursor-repeats' | 'cursor-ignored' | 'endless';
  pages: number;
  cursor: string;
}

export interface Listing {
  /** As the server gave them, but each only once if its pages loop. */
  entries: unknown[];
  /** A cursor repeated, or the pages had no end in another way. */
  repeated: boolean;
}

/** Reads a list to its end, or until it is clear that it has none. */
export async function readPages(
  readPage: (cursor: string | undefined) => Promise<JsonObject>,
  key: string,
): Promise<{ entries: unknown[]; loop?: PagingLoop }> {
  const pages: unknown[][] = [];
  const cursors = new Set<string>();
  const distinct = new Map<string, unknown>();
  let withoutNews = 0;
  for (let cursor: string | undefined; ; ) {
    const { [key]: page, nextCursor } = await readPage(cursor);
    if (!Array.isArray(page)) throw new RequestFailure('Malformed', `The result has no list of ${key}.`);
    pages.push(page);
    if (!nextCursor) return { entries: pages.flat() };
    if (typeof nextCursor !== 'string')
      throw new RequestFailure('Malformed', 'Its nextCursor is not a string.');

    const known = distinct.size;
    for (const entry of page) distinct.set(JSON.stringify(entry), entry);
    withoutNews = distinct.size > known ? 0 : withoutNews + 1;
    const cause = cursors.has(nextCursor)
      ? 'cursor-repeats'
      : withoutNews > 1 && page.length > 0
        ? 'cursor-ignored'
        : (withoutNews >= MAX_PAGES_WITHOUT_NEWS || pages.length >= MAX_PAGES) && 'endless';
    if (cause)
      return { entries: [...distinct.values()], loop: { cause, pages: pages.length, cursor: nextCursor } };
    cursor = nextCursor;
    cursors.add(cursor);
  }
}
