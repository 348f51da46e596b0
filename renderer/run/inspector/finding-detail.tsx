import './inspector.css';
import type { ReactNode } from 'react';
import type { Finding } from '../../../shared/findings.ts';
import type { Location } from '../../../shared/stacks.ts';
import type { CallRecord } from '../../../shared/timeline.ts';
import { call as callHost } from '../../api/client.ts';
import { notify } from '../../shell/store.ts';
import { CopyButton } from '../../ui/command-bar.tsx';
import { Output } from '../../ui/failure.tsx';
import { Hint, Prose } from '../../ui/prose.tsx';
import { folderOf, shortPath } from '../paths.ts';
import { stackFor } from '../selection.ts';
import { FindingLabel, TRIGGERS } from './finding-label.tsx';
import { Pane } from './pane.tsx';
import { Source } from './source.tsx';
import { Stacks } from './stacks.tsx';

interface FindingDetailProps {
  finding: Finding;
  /** Where the server runs. Paths are shown from there. */
  cwd?: string;
  /** The stored run that has this finding. With it, its places open in the user's editor. */
  runId?: string;
  /** The call whose stack comes first. */
  call?: CallRecord;
  /** The request that met the fault, and any reply. */
  children?: ReactNode;
}

/** All that is known of one finding. It needs no run around it. */
export function FindingDetail({ finding, cwd, runId, call, children }: FindingDetailProps): ReactNode {
  const { location, evidence, summary, hint, tool, trigger, reproduce } = finding;
  const folders = [cwd, location && folderOf(location.file)];
  const shorten = (file: string): string => shortPath(file, folders);
  const onOpen = runId
    ? ({ file, line }: Location): void => void callHost('check.edit', { runId, file, line }).catch(notify)
    : undefined;
  return (
    <section className="panes" aria-label="Finding">
      <Pane>
        <div>
          <h3 className="finding-tags">
            <FindingLabel finding={finding} />
            {tool && <code className="finding-tag truncate">{tool}</code>}
            {trigger && (
              <span className="muted" title={`Trigger: ${trigger}`}>
                {TRIGGERS[trigger]}
              </span>
            )}
          </h3>
          <p className="finding-summary">
            <Prose text={summary} />
          </p>
        </div>
        {location && (
          <Source
            location={location}
            path={shorten(location.file)}
            excerpt={evidence.source}
            onOpen={onOpen}
          />
        )}
        {evidence.observations.length > 0 && (
          <section aria-label="Evidence">
            <h3 className="section-title">Evidence</h3>
            <ul className="observations">
              {[...new Set(evidence.observations)].map((observation) => (
                <li key={observation}>
                  <Prose text={observation} />
                </li>
              ))}
            </ul>
          </section>
        )}
        {evidence.stderr && (evidence.exit || !location) && (
          <Output title="End of stderr" text={evidence.stderr} />
        )}
      </Pane>
      <Pane>
        <Hint text={hint} />
        {children}
        {evidence.stacks && (
          <Stacks
            stacks={evidence.stacks}
            main={call && stackFor(call, finding)}
            shorten={shorten}
            onOpen={onOpen}
          />
        )}
        {reproduce && (
          <section aria-label="See it again">
            <h3 className="section-title">See it again</h3>
            <div className="finding-command">
              <pre className="output">{reproduce}</pre>
              <CopyButton title="Copy the command that shows it again" text={reproduce} />
            </div>
          </section>
        )}
      </Pane>
    </section>
  );
}
