import './load.css';
import { type ReactNode, useEffect } from 'react';
import { joinCommand } from '../../shared/command-line.ts';
import { PRODUCT_NAME } from '../../shared/package.ts';
import { fileFromHere } from '../run/equivalent-command.ts';
import { TARGET_FIELDS } from '../servers/field-names.ts';
import type { Server } from '../servers/store.ts';
import { CommandBar } from '../ui/command-bar.tsx';
import { FieldNames } from '../ui/field-names.ts';
import { SplitPane } from '../ui/split-pane.tsx';
import { ConfigEditor } from './config-editor.tsx';
import { DEFAULT_FILE, recallFile } from './config-file.ts';
import { FileBar } from './file-bar.tsx';
import { LoadResults } from './load-results.tsx';
import { RunBar } from './run-bar.tsx';
import { isEdited, useLoadTab } from './store.ts';

export default function LoadScreen({ server }: { server: Server }): ReactNode {
  const { id } = server;
  const ready = useLoadTab(id, (tab) => tab.ready);
  const path = useLoadTab(id, ({ file }) => file?.path);
  const hasServer = useLoadTab(id, ({ review }) => review?.ownServer !== undefined);
  const edited = useLoadTab(id, isEdited);
  useEffect(() => void recallFile(id), [id]);

  const saving = path && !edited ? '' : ', once saved';
  return (
    <FieldNames value={hasServer ? {} : TARGET_FIELDS}>
      <div className="screen-body">
        {ready && (
          <SplitPane id="load" initial={38}>
            <div className="load-side">
              <FileBar server={server} />
              <ConfigEditor key={`${id} ${path}`} server={server} />
            </div>
            <div className="load-side">
              <RunBar server={server} />
              <LoadResults server={server} />
            </div>
          </SplitPane>
        )}
      </div>
      <CommandBar
        label={`In a terminal${hasServer ? saving : ', once saved with a [server]'}`}
        command={joinCommand([PRODUCT_NAME, 'run', '--config', fileFromHere(path ?? DEFAULT_FILE)])}
      />
    </FieldNames>
  );
}
