import type { ReactNode } from 'react';
import type { Finding } from '../../../shared/findings.ts';
import type { CallRecord } from '../../../shared/timeline.ts';
import { Output } from '../../ui/failure.tsx';
import { Hint, Prose } from '../../ui/prose.tsx';
import { folderOf, shortPath } from '../paths.ts';
import type { RunState } from '../run-state.ts';
import { CallReply, CallRequest } from './call-detail.tsx';
import { Source } from './source.tsx';
import { Stacks } from './stacks.tsx';

interface FindingDetailProps {
  run: RunState;
  finding: Finding;
  call: CallRecord | undefined;
}

export function FindingDetail({ run, finding, call }: FindingDetailProps): ReactNode {
  const { location, evidence, summary, hint } = finding;
  const folders = [run.request.target.cwd, location && folderOf(location.file)];
  const shorten = (file: string): string => shortPath(file, folders);
  return (
    <div className="panes">
      <div className="pane">
        {!run.result?.summary.includes(summary) && (
          <p className="finding-summary">
            <Prose text={summary} />
          </p>
        )}
        {location && <Source location={location} path={shorten(location.file)} excerpt={evidence.source} />}
        {!location && <Hint text={hint} />}
        {call && call.outcome !== 'deadlock' && <CallReply call={call} />}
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
      </div>
      <div className="pane">
        {location && <Hint text={hint} />}
        {call && <CallRequest call={call} run={run} />}
        {evidence.stacks && <Stacks stacks={evidence.stacks} call={call} shorten={shorten} />}
      </div>
    </div>
  );
}
