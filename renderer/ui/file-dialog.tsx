import { type ReactNode, useEffect, useRef, useState } from 'react';
import type { FileChoice, Place } from '../../shared/api/files.ts';
import { call } from '../api/client.ts';
import { hostInfo, notify } from '../shell/store.ts';
import { ask, confirm, Dialog, DialogButtons } from './dialog.tsx';
import { Field } from './field.tsx';
import { baseName } from './format.ts';
import { Icon } from './icon.tsx';

const ACTIONS = { open: 'Open', save: 'Save', folder: 'Choose' };
const MAX_ENTRIES_SHOWN = 500;

/** A browser's own dialog gives no path, and shows the wrong machine when the host is reached over SSH. */
export async function askForPath(choice: FileChoice): Promise<string | undefined> {
  const start = await call('files.look', { path: choice.suggested ?? '' });
  return ask((answer) => <FileDialog choice={choice} start={start} answer={answer} />);
}

function shownPath({ path, kind }: Place): string {
  return kind === 'folder' ? path.replace(/[\\/]?$/, hostInfo().windows ? '\\' : '/') : path;
}

interface FileDialogProps {
  choice: FileChoice;
  start: Place;
  answer(path: string | undefined): void;
}

function FileDialog({ choice, start, answer }: FileDialogProps): ReactNode {
  const { purpose, title, extensions } = choice;
  const [path, setPath] = useState(shownPath(start));
  const [place, setPlace] = useState(start);
  const [error, setError] = useState<string>();
  const input = useRef<HTMLInputElement>(null);

  useEffect(() => {
    let current = true;
    call('files.look', { path }).then((found) => current && setPlace(found), notify);
    return () => {
      current = false;
    };
  }, [path]);

  function edit(typed: string): void {
    setPath(typed);
    setError(undefined);
    input.current?.focus();
  }

  async function submit(): Promise<void> {
    const found = await call('files.look', { path });
    if (purpose === 'folder')
      return found.kind === 'folder' ? answer(found.path) : setError('No such folder.');
    if (found.kind === 'folder') return edit(shownPath(found));
    if (purpose === 'open') return found.kind === 'file' ? answer(found.path) : setError('No such file.');
    const replace = { title: `Replace ${baseName(found.path)}?`, message: found.path, action: 'Replace' };
    if (found.kind === 'missing' || (await confirm(replace))) answer(found.path);
  }

  const typedName = purpose === 'save' || place.kind !== 'missing' ? '' : baseName(place.path);
  const keptName = purpose === 'save' && place.kind !== 'folder' ? baseName(place.path) : '';
  const isWanted = (name: string): boolean =>
    purpose !== 'folder' && (extensions?.some((extension) => name.endsWith(`.${extension}`)) ?? true);
  const entries = place.entries.filter(
    ({ name, isFolder }) => name.startsWith(typedName) && (isFolder || isWanted(name)),
  );

  return (
    <Dialog
      title={title}
      className="file-dialog"
      onClose={() => answer(undefined)}
      onSubmit={() => submit().catch(notify)}
      actions={<DialogButtons action={ACTIONS[purpose]} onCancel={() => answer(undefined)} />}
    >
      <Field label="Path" error={error}>
        {(control) => (
          <input
            {...control}
            ref={input}
            className="mono"
            value={path}
            onChange={({ target }) => edit(target.value)}
          />
        )}
      </Field>
      <ul aria-label="In this folder">
        {entries.slice(0, MAX_ENTRIES_SHOWN).map((entry) => (
          <li key={entry.name}>
            <button type="button" onClick={() => edit(entry.path + (entry.isFolder ? keptName : ''))}>
              <Icon name={entry.isFolder ? 'folder' : 'file'} />
              <span className="truncate">{entry.name}</span>
            </button>
          </li>
        ))}
      </ul>
    </Dialog>
  );
}
