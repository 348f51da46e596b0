import { create } from 'zustand';
import type { Theme } from '../../shared/window-settings.ts';

const systemDark = matchMedia('(prefers-color-scheme: dark)');

/** What draws its own colours, as a canvas does, subscribes to this. The tokens have changed when it is told. */
export const useTheme = create<{ theme: Theme; dark: boolean }>(() => ({
  theme: 'system',
  dark: systemDark.matches,
}));

export function applyTheme(theme: Theme): void {
  document.documentElement.style.colorScheme = theme === 'system' ? '' : theme;
  useTheme.setState({ theme, dark: theme === 'system' ? systemDark.matches : theme === 'dark' });
}

systemDark.addEventListener('change', () => applyTheme(useTheme.getState().theme));
