import { matchKeyBindingPress, parseKeybinding } from 'tinykeys';
import { call } from '../api/client.ts';
import { type Command, runCommand } from './commands.ts';
import { hostInfo, notify } from './store.ts';
import { allCommands, OPEN_PALETTE, windowCommands } from './window-commands.ts';

const isAsking = (): boolean => document.querySelector('dialog:modal') !== null;

function isPressed(event: KeyboardEvent, { shortcut }: Command): boolean {
  // On many keyboards a digit needs Shift, so it is known by its place.
  const [press] = parseKeybinding(shortcut?.replace('Mod', '$mod').replace(/\b\d$/, 'Digit$&') ?? '');
  return Boolean(shortcut && press && matchKeyBindingPress(event, press));
}

function onKey(event: KeyboardEvent): void {
  if (!(event.ctrlKey || event.metaKey || event.altKey) || isAsking()) return;
  const pressed = [OPEN_PALETTE, ...allCommands()].filter((command) => isPressed(event, command));
  if (pressed.length === 0) return;
  event.preventDefault();
  event.stopPropagation();
  if (!event.repeat) void runCommand(pressed.find(({ disabled }) => !disabled));
}

function onMenu(title: string): void {
  if (!isAsking())
    void runCommand([OPEN_PALETTE, ...windowCommands()].find((command) => command.title === title));
}

export function bindCommands(): void {
  // While capturing, or an editor would take the keys for itself.
  addEventListener('keydown', onKey, { capture: true });
  if (hostInfo().desktop) call('menu.watch', {}, { onEvent: onMenu }).catch(notify);
}
