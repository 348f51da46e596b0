import type { ReactNode } from 'react';

const MAC_SIGNS: Record<string, string> = { Mod: '⌘', Shift: '⇧', Alt: '⌥', Enter: '↩' };

/** A shortcut as this platform writes it. */
export function Keys({ shortcut }: { shortcut: string }): ReactNode {
  const text = navigator.platform.startsWith('Mac')
    ? shortcut
        .split('+')
        .map((key) => MAC_SIGNS[key] ?? key)
        .join('')
    : shortcut.replace('Mod', 'Ctrl');
  return <kbd className="keys">{text}</kbd>;
}
