import type { Finding } from '../../../shared/findings.ts';
import { countOf } from '../../../shared/wording.ts';
import type { PagingLoop } from '../../client/paging.ts';
import type { ObservedServer } from '../observed-server.ts';
import { quoteFrom } from './bytes.ts';

const CAUSES: Record<PagingLoop['cause'], string> = {
  'cursor-repeats': 'gives a cursor that it gave before',
  'cursor-ignored': 'gives the same entries whatever the cursor is',
  endless: 'keeps giving new cursors',
};

export function paginationLoop(server: ObservedServer): Finding[] {
  return [...server.connection.evidence.pagingLoops].map(([method, { cause, pages, cursor }]) => ({
    kind: 'pagination-loop',
    severity: 'error',
    summary: `${method} ${CAUSES[cause]}, so a client that reads every page never finishes.`,
    hint: 'Start each page at params.cursor, and leave nextCursor out of the last one.',
    evidence: {
      observations: [
        `Reading stopped after ${countOf(pages, 'page')}, at the cursor ${quoteFrom(server, JSON.stringify(cursor))}.`,
      ],
    },
  }));
}
