import './palette.css';
import { type KeyboardEvent, type ReactNode, useId, useState } from 'react';
import { flushSync } from 'react-dom';
import { Dialog } from '../ui/dialog.tsx';
import { runCommand, useCommands } from './commands.ts';
import { Keys } from './keys.tsx';
import { useShell } from './store.ts';
import { allCommands, type ListedCommand } from './window-commands.ts';

const close = (): void => useShell.setState({ paletteOpen: false });

/** Those that hold every word that was typed, led by any whose title starts with it. */
function matching(commands: ListedCommand[], query: string): ListedCommand[] {
  const typed = query.trim().toLowerCase();
  const leads = ({ title }: ListedCommand): number => Number(title.toLowerCase().startsWith(typed));
  return commands
    .filter(({ title, group = '' }) =>
      typed.split(/\s+/).every((word) => `${group} ${title}`.toLowerCase().includes(word)),
    )
    .sort((a, b) => leads(b) - leads(a));
}

function choose(command: ListedCommand | undefined): void {
  if (!command) return;
  // The focus goes back first, so that the command can move it.
  flushSync(close);
  void runCommand(command);
}

export function Palette(): ReactNode {
  useCommands();
  const listId = useId();
  const [query, setQuery] = useState('');
  const [cursor, setCursor] = useState(0);
  const commands = matching(
    allCommands().filter(({ disabled }) => !disabled),
    query,
  );
  const active = Math.min(cursor, commands.length - 1);

  function move(event: KeyboardEvent): void {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step || commands.length === 0) return;
    event.preventDefault();
    const next = (active + step + commands.length) % commands.length;
    setCursor(next);
    document.getElementById(`${listId}-${next}`)?.scrollIntoView({ block: 'nearest' });
  }

  return (
    <Dialog
      title="Commands"
      className="palette"
      closesOnOutsideClick
      onClose={close}
      onSubmit={() => choose(commands[active])}
    >
      <input
        role="combobox"
        aria-label="Command"
        aria-expanded
        aria-controls={listId}
        aria-activedescendant={active < 0 ? undefined : `${listId}-${active}`}
        placeholder="Type a command or a server's name"
        spellCheck={false}
        value={query}
        onKeyDown={move}
        onChange={({ target }) => {
          setQuery(target.value);
          setCursor(0);
        }}
      />
      <div id={listId} role="listbox" aria-label="Commands">
        {[...commands.entries()].map(([index, command]) => (
          <button
            key={index}
            id={`${listId}-${index}`}
            type="button"
            role="option"
            tabIndex={-1}
            aria-selected={index === active}
            onPointerMove={() => setCursor(index)}
            onClick={() => choose(command)}
          >
            {command.group && <span className="muted">{command.group}</span>}
            <span className="truncate spacer">{command.title}</span>
            {command.shortcut && <Keys shortcut={command.shortcut} />}
          </button>
        ))}
      </div>
      {commands.length === 0 && <p className="muted">No command matches.</p>}
    </Dialog>
  );
}
