import { type ReactNode, useEffect, useMemo, useRef } from 'react';
import type { ConfigDocs, ConfigReview } from '../../shared/api/load.ts';
import type { Diagnostic } from '../../shared/config-help.ts';
import { toErrorReport } from '../../shared/errors.ts';
import type { Tool } from '../../shared/jobs.ts';
import { call } from '../api/client.ts';
import { listTools } from '../servers/servers.ts';
import type { Server } from '../servers/store.ts';
import { Editor } from '../ui/editor/editor.tsx';
import type { EditorHandle } from '../ui/editor/types.ts';
import { Icon } from '../ui/icon.tsx';
import { complete, hover } from './assistant.ts';
import { withLineFeeds } from './line-endings.ts';
import { editText, tabOf, textOf, updateTab, useLoadTab } from './store.ts';
import { TOML } from './toml/language.ts';

const REVIEW_AFTER_MS = 200;
const PROBLEMS_SHOWN = 100;

let docs: Promise<ConfigDocs> | undefined;
/** Each letter that is typed may ask for the same listing. */
const listings = new Map<string, Promise<Tool[] | undefined>>();

export function ConfigEditor({ server }: { server: Server }): ReactNode {
  const { id } = server;
  const text = useLoadTab(id, (tab) => textOf(server, tab));
  const diagnostics = useLoadTab(id, ({ review }) => review?.diagnostics);
  const editor = useRef<EditorHandle>(null);
  const problems = useMemo(() => diagnostics?.slice(0, PROBLEMS_SHOWN) ?? [], [diagnostics]);
  const markers = useMemo(() => problems.map((each) => ({ ...each, line: each.line ?? 1 })), [problems]);

  useEffect(() => {
    let current = true;
    const timer = setTimeout(async () => {
      const review = await call('load.review', { text }).catch(refusal);
      if (current) updateTab(id, { review });
    }, REVIEW_AFTER_MS);
    return () => {
      current = false;
      clearTimeout(timer);
    };
  }, [id, text]);

  return (
    <>
      <Editor
        ref={editor}
        label="Load config"
        language={TOML}
        value={text}
        onChange={(edited) => editText(server, withLineFeeds(edited))}
        markers={markers}
        complete={async (...place) => complete(await configDocs(), () => toolsOf(server), ...place)}
        hover={async (...place) => hover(await configDocs(), server.listing?.tools ?? [], ...place)}
      />
      {problems.length > 0 && (
        <ul className="load-problems" aria-label="Problems">
          {problems.map((problem) => (
            <li key={`${problem.line} ${problem.message}`}>
              <Problem {...problem} onClick={() => editor.current?.goTo(problem.line ?? 1, problem.column)} />
            </li>
          ))}
        </ul>
      )}
    </>
  );
}

function Problem({ severity, message, line, onClick }: Diagnostic & { onClick(): void }): ReactNode {
  return (
    <button type="button" onClick={onClick}>
      <span data-tone={severity === 'error' ? 'bad' : 'warn'}>
        <Icon name={severity === 'error' ? 'failed' : 'warning'} label={severity} />
      </span>
      <span>{message}</span>
      {line && <span className="muted">line {line}</span>}
    </button>
  );
}

function configDocs(): Promise<ConfigDocs> {
  docs ??= call('load.docs', {});
  return docs;
}

/** The tab's server is asked once, and a file's own `[server]` is never started for this. */
async function toolsOf(server: Server): Promise<Tool[]> {
  const { id, listing, listingError } = server;
  if (listing || listingError || tabOf(id).review?.ownServer !== undefined) return listing?.tools ?? [];
  // Or the listing would change the text under the cursor.
  editText(server);
  if (!server.lister) listings.set(id, listTools(id));
  return (await listings.get(id)) ?? [];
}

function refusal(error: unknown): ConfigReview {
  const { message, hint } = toErrorReport(error);
  return { diagnostics: [{ file: '', severity: 'error', message: `${message} ${hint}` }], unreadable: true };
}
